#include "formats/dtrace/fields.h"
#include "formats/dtrace/line.h"
#include "formats/table.h"

static bool is_number(struct span word)
{
	span_skip(&word, SPAN("-"));
	return span_all(word, is_digit);
}

static bool starts_with_number(struct span line)
{
	return is_number(span_take_word(&line));
}

/* True for module`name, and for text that ends in 0xHEX. */
static bool could_be_frame(struct span line)
{
	struct span rest = line;

	rest.size -= span_trailing(rest, is_hex);
	return span_has(line, '`') || span_ends(rest, SPAN("0x"));
}

/*
 * A heading, a notice, or an indented frame:
 *
 *     CPU     ID                    FUNCTION:NAME
 *     CPU FUNCTION
 *     dtrace: description 'profile-97' matched 1 probe
 *                   libc.so.1`write+0xa
 */
static bool is_sign(struct span line)
{
	struct span rest = line, word = span_take_word(&rest);
	size_t indent = (size_t)(word.data - line.data);

	return span_ends(line, SPAN("FUNCTION:NAME")) || span_equal(line, SPAN("CPU FUNCTION")) ||
	       span_starts(line, SPAN("dtrace: ")) ||
	       span_ends(line, SPAN("- Distribution ------------- count")) ||
	       span_ends(line, SPAN("e  f  0123456789abcdef")) ||
	       (span_starts(line, SPAN("  ")) && span_has(word, '`')) ||
	       (indent == DTRACE_USUAL_INDENT && !rest.size && could_be_frame(word));
}

/*
 * Any other stack shows by what is below it: more frames, or a value.
 *
 *     app`lex+0x1c
 *     app`main+0x40
 *     3
 */
static bool is_above_value(struct span line, struct span below)
{
	struct span next = span_trim_end(span_take_line(&below));
	size_t indent = span_leading(line, is_blank);

	if (indent == DTRACE_USUAL_INDENT)
		return next.size == VALUE_WIDTH && is_number(span_trim(next));
	if (!could_be_frame(line) || span_has(line, ';') || span_has(line, '\r'))
		return false;
	if (!indent && span_has(line, '`') && span_find(line, SPAN("+0x")))
		return true;
	return indent <= STRING_INDENT && starts_with_number(next);
}

/*
 * Without stacks or a banner, each line is a row in DTrace's columns:
 *
 *       read                                                             40
 *          4242                3
 */
static bool are_rows(struct span lines)
{
	bool has_row = false;

	while (lines.size) {
		struct span line = span_trim_end(span_take_line(&lines));
		struct span value = span_after(line, line.size - MIN(line.size, VALUE_WIDTH));

		if (!line.size)
			continue;
		if (line.data[0] != ' ' || value.size < VALUE_WIDTH || value.data[0] != ' ' ||
		    !is_number(span_trim(value)))
			return false;
		has_row = true;
	}
	return has_row;
}

static struct guess test_dtrace(struct span head)
{
	struct span lines = probe_whole_lines(head), line;
	enum match match = MATCH_NO;

	if (are_rows(lines))
		return GUESS(MATCH_SURE);
	while (probe_take_sign(&lines, &line) && line.data[0] != '@') {
		if (is_sign(line))
			return GUESS(MATCH_SURE);
		if (!is_above_value(line, lines))
			continue;
		/* Other tracers print addresses above numbers too, but no modules. */
		if (span_has(line, '`'))
			return GUESS(MATCH_SURE);
		match = MATCH_MAYBE;
	}
	return GUESS(match);
}

const struct probe dtrace_probe = { test_dtrace,
	                            "this looks like DTrace output; read it with dtrace2folded" };
