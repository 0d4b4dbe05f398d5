/*
 * After the event's name, perf prints flags, trace, synth, addr, data_src, weight, the latencies
 * and cgroup. Then come the frames, and then the trailer: registers, branches, BPF output,
 * instructions, phys_addr, page sizes and ipc. After a call chain, the trailer takes the place of
 * the empty line.
 */
#include "formats/perf/tail.h"

#include "profile/brackets.h"

#define HEX_DUMP_INDENT 18

/* A word, with the blanks before it and the text after it. */
struct field {
	struct span gap, word, rest;
};

static ALWAYS_INLINE struct field first_field(struct span text)
{
	const char *start = text.data;
	struct span word = span_take_word(&text);

	return (struct field){ span_between(start, word.data), word, text };
}

static size_t width_of(struct field field)
{
	return field.gap.size + field.word.size;
}

static bool is_padded_number(struct field field)
{
	return width_of(field) >= ADDRESS_WIDTH && span_all(field.word, is_hex);
}

/* The sampled address has a blank before its padding, which the other wide numbers lack. */
static bool is_sampled_address(struct field field)
{
	return width_of(field) > ADDRESS_WIDTH && span_all(field.word, is_hex);
}

static bool skip_one_of(struct span *text, const char *choices)
{
	bool fits = text->size && text->data[0] && strchr(choices, text->data[0]);

	*text = span_after(*text, fits);
	return fits;
}

/*
 * Each branch of brstack, brstacksym and brstackoff ends in flags:
 *
 *     0x401136/0x401200/P/-/-/3/COND/-
 *     lex+0x7(/opt/shop)/main+0x7(/opt/shop)/M/X/-/0
 */
static bool has_branch_flags(struct span word)
{
	if (span_last(word) == ')')
		return false;
	for (span_take_until(&word, '/'); word.size; span_take_until(&word, '/')) {
		struct span rest = word;

		if (!skip_one_of(&rest, "PM-"))
			continue;
		span_skip(&rest, SPAN("N"));
		if (skip_one_of(&rest, "/") && skip_one_of(&rest, "X-") &&
		    skip_one_of(&rest, "/") && skip_one_of(&rest, "A-"))
			return true;
	}
	return false;
}

bool perf_is_label(struct span word)
{
	return span_equal(word, SPAN("ilen:")) || span_equal(word, SPAN("insn:")) ||
	       span_equal(word, SPAN("IPC:"));
}

/*
 * The fields of a trailer that announce themselves. Two tabs come before disasm.
 *
 *      ABI:2    AX:0x111a274  ilen: 3 insn: 48 31 c2    IPC: 0.50 (10/20)
 *      =>           401200 main+0x7 (/opt/shop)
 */
static bool is_labelled(struct field field)
{
	struct span word = field.word;

	if (span_last(word) == ':')
		return perf_is_label(word);
	return span_ends(field.gap, SPAN("\t\t")) ||
	       (span_skip(&word, SPAN("ABI:")) && span_all(word, is_digit)) ||
	       (span_equal(word, SPAN("=>")) && is_padded_number(first_field(field.rest)));
}

static struct field last_field(struct span text)
{
	size_t before = text.size - span_last_word(text).size;

	return first_field(span_after(text, span_trim_end(span_head(text, before)).size));
}

static bool is_page_size(struct span word)
{
	struct span unit = span_after(word, span_leading(word, is_digit));

	return span_equal(word, SPAN("N/A")) ||
	       (word.size > 1 && unit.size == 1 && skip_one_of(&unit, "BKMG"));
}

/*
 * Drops the fields of a trailer that have no label: phys_addr, two page sizes, and the cgroup where
 * perf 6.3 and 6.4 print it.
 *
 *     main+0x29 (/opt/shop)       10a3f5000 N/A 4K /system.slice
 */
static struct span without_unlabelled(struct span text)
{
	struct span rest = text = span_trim_end(text);
	struct field last;
	bool has_cgroup;

	if (span_last(text) == ')')
		return text;
	last = last_field(rest);
	has_cgroup = span_starts(last.word, SPAN("/")) || span_equal(last.word, SPAN("unknown"));
	rest.size -= has_cgroup ? width_of(last) : 0;
	for (int sizes = 0; sizes < 2 && is_page_size(last_field(rest).word); sizes++)
		rest.size -= width_of(last_field(rest));
	if (is_padded_number(last = last_field(rest)) && !is_sampled_address(last))
		rest.size -= width_of(last);
	/* The name of a JavaScript function ends in a path too. */
	return has_cgroup && rest.size && span_last(rest) != ')' ? text : rest;
}

/* The `)` that closes the first library in `text`, or NULL. */
static const char *end_of_library(struct span text)
{
	const char *path = span_find(text, SPAN(" (/")), *region = span_find(text, SPAN(" (["));
	const char *at = path && (!region || path < region) ? path : region;

	for (size_t open = 0; at && at < span_end(text); at++) {
		open += *at == '(';
		if (*at == ')' && !--open)
			return at;
	}
	return NULL;
}

/*
 * `text` is a frame and the first branch. No blank comes before a branch of brstacksym.
 *
 *     401136 lex+0x7 (/opt/shop) 0x401136(/opt/shop)/0x401200(/opt/shop)/P/-/-/0
 *     401136 lex+0x7main+0x2/lex+0x0/P/-/-/0
 */
static struct span without_branch(struct span text, bool *is_ambiguous)
{
	const char *address = span_find(text, SPAN(" 0x")), *end;

	if (address)
		return span_between(text.data, address);
	if ((end = end_of_library(text)))
		return span_between(text.data, end + 1);
	end = span_find(text, SPAN("+0x"));
	*is_ambiguous = !end;
	return end ? span_between(text.data, end) : text;
}

/*
 * The sampled address is the last one before the trailer:
 *
 *     page-faults:     7f3c1e5f2000 [unknown] (//anon)           401136 lex+0x7 (/opt/shop) ilen: 3
 */
struct span perf_find_frame(struct span tail, bool *is_ambiguous)
{
	struct field field = first_field(tail);
	const char *start = NULL;

	/* Some tools that imitate perf do not pad the address. */
	if (span_all(field.word, is_hex) && span_last(span_trim_end(tail)) == ')') {
		start = field.word.data;
		field = first_field(field.rest);
	}
	for (; field.word.size && !(start && is_labelled(field)); field = first_field(field.rest)) {
		if (start ? is_sampled_address(field) : is_padded_number(field))
			start = field.word.data;
		else if (start && has_branch_flags(field.word))
			return without_branch(span_between(start, field.rest.data), is_ambiguous);
	}
	return start ? without_unlabelled(span_between(start, field.gap.data)) : span_head(tail, 0);
}

static bool starts_with_any(struct span text, const char *const *prefixes, size_t count)
{
	while (count--)
		if (span_starts(text, span_of(prefixes[count])))
			return true;
	return false;
}

/*
 * An instruction of brstackinsn has a tab after its address. Two tabs come before disasm, and
 * before the tracing data of simpleperf. Mnemonics and keys may be made of hex letters.
 *
 *         0000000000401136        insn: 48 31 c2
 *                 add %rax, %rdx
 *                 fd : 3
 */
static bool is_tabbed_extra(struct field field)
{
	if (span_equal(field.gap, SPAN("\t\t")))
		return !span_all(field.word, is_hex) || span_starts(field.rest, SPAN(" :")) ||
		       (field.word.size < sizeof "fadd" && span_all(field.word, is_letter));
	return field.gap.size == 1 && field.word.size == ADDRESS_WIDTH &&
	       span_starts(field.rest, SPAN("\t")) && span_all(field.word, is_hex);
}

/*
 * The hex dumps of bpf-output and of text pokes, and a trailer that starts with phys_addr:
 *
 *           BPF output: 0000: 48 65 6c 6c 6f 20 77 6f  Hello wo
 *                       0008: 72 6c 64 00              rld.
 *            10a3f5000 4K
 */
static bool is_indented_extra(struct span line, struct field field)
{
	static const char *const dumps[] = { "BPF output:", "BPF string:", "Old bytes:",
		                             "New bytes:" };
	struct span offset = field.word;
	const char *ipc;

	if (field.gap.size == HEX_DUMP_INDENT && span_chop(&offset, SPAN(":")))
		return span_all(offset, is_hex);
	if (!is_padded_number(field))
		return skip_one_of(&offset, "BON") &&
		       starts_with_any(span_trim_start(line), dumps, LENGTH(dumps));
	ipc = span_find(line, SPAN("\t IPC: "));
	return !without_unlabelled(ipc ? span_between(line.data, ipc) : line).size;
}

/*
 * A line of srccode is its number, padded to eight, and its text:
 *
 *     |8        n += next();
 */
bool perf_is_extra(struct span line)
{
	struct field field;

	if (!line.size || (!is_blank(line.data[0]) && line.data[0] != '|'))
		return false;
	field = first_field(line);
	if (line.data[0] == '|')
		return span_all(span_after(field.word, 1), is_digit);
	return line.data[0] == '\t' ? is_tabbed_extra(field) : is_indented_extra(line, field);
}

bool perf_is_trailer(struct span line)
{
	for (struct field field = first_field(line); field.word.size && !is_sampled_address(field);
	     field = first_field(field.rest))
		if (is_labelled(field) || has_branch_flags(field.word))
			return true;
	return !without_unlabelled(line).size;
}

struct span perf_source_text(struct span line)
{
	struct span text = span_trim_start(without_unlabelled(line));
	const char *open;

	/* Notes such as (inlined) follow it. */
	while ((open = name_opening_parenthesis(text)) && open > text.data && open[-1] == ' ')
		text = span_between(text.data, open - 1);
	return text;
}

/*
 * A file and a line, or a library and an address:
 *
 *       cart.c:42 (inlined)
 *       libc.so.6[2724a]
 */
bool perf_is_source(struct span line)
{
	struct span text = perf_source_text(line), rest = span_trim_start(without_unlabelled(line));

	if (span_all(span_take_word(&rest), is_hex) || (!is_blank(line.data[0]) && rest.size))
		return false;
	if (span_chop(&text, SPAN("]"))) {
		text.size -= span_trailing(text, is_hex);
		return span_last(text) == '[' && text.size > 1 &&
		       !is_blank(text.data[text.size - 2]);
	}
	return span_ends(text, SPAN(":?")) ||
	       (is_digit(span_last(text)) &&
	        span_last(span_head(text, text.size - span_trailing(text, is_digit))) == ':');
}

/*
 * These follow a tab. The heading of simpleperf's tracing data has the same shape as a label.
 *
 *         lex+7:
 *         ... not reaching sample ...
 */
bool perf_is_remark(struct span line)
{
	static const char *const remarks[] = { "... ",     "mismatch ", "block ", "cannot ",
		                               "brstack ", "patching ", "metric:" };

	return span_skip(&line, SPAN("\t")) &&
	       (span_last(span_trim_end(line)) == ':' || span_find(line, SPAN(":\t")) ||
	        starts_with_any(line, remarks, LENGTH(remarks)));
}
