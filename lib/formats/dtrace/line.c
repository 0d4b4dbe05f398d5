#include "formats/dtrace/line.h"

#include "profile/names.h"

/* A string key is printed as "  %-50s", an integer as " %3d", " %5d", " %8d" or " %16lld". */
#define STRING_INDENT 2
#define STRING_WIDTH 50
#define WIDEST_INTEGER 17
#define WIDE_FROM 13
#define TAB_STOP 8

static size_t columns(struct span blanks)
{
	size_t width = 0;

	if (!blanks.size || !span_has(blanks, '\t'))
		return blanks.size;
	for (size_t i = 0; i < blanks.size; i++)
		width += blanks.data[i] == '\t' ? TAB_STOP - width % TAB_STOP : 1;
	return width;
}

static bool is_integer(struct span word)
{
	span_skip(&word, SPAN("-"));
	return span_all(word, is_digit);
}

static bool starts_with_integer(struct span text)
{
	return is_integer(span_take_word(&text));
}

/* True if a field can start at `rest`, as opposed to a string going on. */
static bool starts_field(struct span rest)
{
	return !span_trim_start(rest).size || span_starts(rest, SPAN("  ")) ||
	       (is_blank(rest.data[0]) && starts_with_integer(rest));
}

/* Takes an integer field, unless it is the start of a string that begins with digits. */
static bool take_integer(struct span *rest, struct span *word, bool *wide)
{
	struct span after = *rest;
	size_t indent = span_leading(after, is_blank);

	*word = span_take_word(&after);
	if (indent >= STRING_INDENT + STRING_WIDTH || !is_integer(*word) || !starts_field(after) ||
	    (indent == STRING_INDENT && span_leading(after, is_blank) >= WIDEST_INTEGER))
		return false;
	*wide = columns(span_head(*rest, indent)) + word->size >= WIDE_FROM;
	*rest = after;
	return true;
}

/* The size of `text` without a last integer that stands two blanks or more from it. */
static size_t size_before_value(struct span text)
{
	struct span before = span_trim_end(text);
	size_t digits = span_trailing(before, is_digit);

	before.size -= digits;
	span_chop(&before, SPAN("-"));
	return digits && span_ends(before, SPAN("  ")) ? span_trim_end(before).size : text.size;
}

static struct span take_string(struct span *rest)
{
	struct span text = span_after(*rest, MIN(span_leading(*rest, is_blank), STRING_INDENT));
	size_t size = STRING_WIDTH;

	if (span_trim_end(text).size < STRING_WIDTH + 2)
		size = size_before_value(text);
	while (size < text.size && !starts_field(span_after(text, size)))
		size++;
	*rest = span_after(text, size);
	return span_trim(span_head(text, size));
}

void dtrace_read_fields(struct dtrace_line *line)
{
	struct span rest = line->whole;

	line->kind = DTRACE_FIELDS;
	line->count = line->values = 0;
	line->strings = line->wide = 0;
	while ((span_trim_start(rest).size || rest.size >= STRING_INDENT + STRING_WIDTH) &&
	       line->count < DTRACE_MOST_FIELDS) {
		uint64_t bit = (uint64_t)1 << line->count;
		struct span *field = &line->fields[line->count++];
		bool wide = false;

		line->ends_in_number = take_integer(&rest, field, &wide);
		if (!line->ends_in_number)
			*field = take_string(&rest);
		line->strings |= line->ends_in_number ? 0 : bit;
		line->wide |= wide ? bit : 0;
		line->values = wide ? line->values + 1 : 0;
	}
}

/* What dtrace_read_fields() would find in the line that ends most records. */
static void set_lone_integer(struct dtrace_line *line)
{
	line->kind = DTRACE_FIELDS;
	line->count = 1;
	line->strings = 0;
	line->wide = line->values = line->indent + line->text.size >= WIDE_FROM;
	line->ends_in_number = true;
	line->fields[0] = line->text;
}

/* A probe's line is "%3d %6d %32s ", with FUNCTION:NAME for the string. */
static bool is_probe(struct span whole)
{
	struct span rest = whole, cpu = span_take_word(&rest), id = span_take_word(&rest);

	return is_integer(cpu) && is_integer(id) && span_end(cpu) <= whole.data + 3 &&
	       span_has(span_take_word(&rest), ':');
}

static bool has_fields(const struct dtrace_line *line)
{
	struct span rest = line->whole, word;
	bool wide;

	if (line->indent >= STRING_INDENT + STRING_WIDTH ||
	    (!is_letter(line->text.data[0]) && take_integer(&rest, &word, &wide)))
		return true;
	if (line->indent != STRING_INDENT)
		return false;
	rest = span_after(rest, STRING_INDENT);
	return size_before_value(rest) < rest.size ||
	       (rest.size >= STRING_WIDTH && span_ends(span_head(rest, STRING_WIDTH), SPAN("  ")));
}

/* True if the first line of `text` is the heading of a quantize() table. */
static bool dtrace_starts_histogram(struct span text)
{
	text = span_trim_start(text);
	return span_skip(&text, SPAN("value ")) &&
	       span_find(span_take_line(&text), DTRACE_HISTOGRAM_MARK);
}

void dtrace_read_line(struct span whole, struct dtrace_line *line)
{
	/* A terminal echoes the interrupt that ends a trace. */
	span_skip(&whole, SPAN("^C"));
	span_skip(&whole, UTF8_BOM);
	line->whole = whole;
	line->text = span_trim(whole);
	line->indent = columns(span_between(whole.data, line->text.data));
	line->ends_in_number = false;
	line->values = 0;
	if (!line->text.size && whole.size != STRING_INDENT + STRING_WIDTH)
		line->kind = DTRACE_BLANK;
	else if (line->indent > STRING_INDENT && line->indent < WIDEST_INTEGER &&
	         is_integer(line->text))
		set_lone_integer(line);
	else if (span_starts(whole, SPAN("dtrace: ")))
		line->kind = DTRACE_NOTICE;
	else if (span_ends(line->text, SPAN(" FUNCTION:NAME")) ||
	         (line->indent < 3 && is_probe(whole)))
		line->kind = DTRACE_BANNER;
	else if (dtrace_starts_histogram(line->text))
		line->kind = DTRACE_HISTOGRAM;
	else if (has_fields(line))
		dtrace_read_fields(line);
	else
		line->kind = DTRACE_TEXT;
}

bool dtrace_is_symbol(struct span text)
{
	struct name_parts parts = name_split(text);

	return name_is_address(text) || (parts.module.size && !is_blank(span_last(parts.module)) &&
	                                 !is_blank(parts.function.data[0]));
}

bool dtrace_histogram_row(struct span text, weight *count)
{
	const char *bar = span_find_last(text, '|');
	struct span rest, word;

	if (!bar)
		return false;
	rest = span_between(bar + 1, span_end(text));
	do
		word = span_take_word(&rest);
	while (span_trim_start(rest).size);
	return is_integer(word) && weight_parse(word, count) && weight_fits(*count);
}

uint64_t dtrace_drops(struct span notice)
{
	uint64_t count;

	span_take_word(&notice);
	if (span_to_u64(span_take_word(&notice), &count) && span_find(notice, SPAN(" drop")))
		return count;
	return 0;
}

void dtrace_peek(struct span rest, bool is_open, struct dtrace_line *line)
{
	do {
		bool at_end = !rest.size;

		dtrace_read_line(span_take_line(&rest), line);
		if (at_end || (is_open && !rest.size && line->kind == DTRACE_BLANK))
			line->kind = DTRACE_END;
	} while (line->kind == DTRACE_NOTICE);
	if (line->kind == DTRACE_BLANK && dtrace_starts_histogram(rest))
		line->kind = DTRACE_HISTOGRAM;
}

bool dtrace_is_annotation(struct span text)
{
	return span_starts(text, SPAN("[ ")) && span_last(text) == ']';
}

bool dtrace_is_frame(const struct dtrace_line *line)
{
	return line->kind == DTRACE_TEXT && (line->indent > 2 || dtrace_is_symbol(line->text));
}

bool dtrace_are_rows(const struct dtrace_line *a, const struct dtrace_line *b)
{
	return a->values && a->values == b->values && a->count == b->count &&
	       a->strings == b->strings;
}
