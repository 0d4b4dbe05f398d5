#include "formats/dtrace/line.h"

#include "formats/dtrace/fields.h"
#include "profile/frame.h"

/* Where the columns of a probe's line end. */
#define CPU_END 3
#define ID_END 10
#define NAME_END 43
#define FLOW_END 46

#define DUMP_ROW_BYTES 16

static bool ends_at(struct span whole, struct span word, size_t column)
{
	return span_end(word) == whole.data + column;
}

/*
 * A probe's line, without and with -F. Whatever the probe prints goes on in the same line, and is
 * left in `rest`.
 *
 *   "  1    812                         :tick-5s "
 *   "  0 | :END                                    "
 *   "  0    -> vn_open                             "
 */
static bool take_probe(struct span whole, struct span *rest)
{
	struct span cpu, second;

	*rest = whole;
	cpu = span_take_word(rest);
	if (!ends_at(whole, cpu, CPU_END) || !span_all(cpu, is_digit))
		return false;
	if (span_starts(*rest, SPAN("  ")) || span_starts(*rest, SPAN(" | "))) {
		struct span flow = span_trim_start(*rest);

		if (span_skip(&flow, SPAN("-> ")) || span_skip(&flow, SPAN("<- ")) ||
		    span_skip(&flow, SPAN("=> ")) || span_skip(&flow, SPAN("<= ")) ||
		    (span_skip(&flow, SPAN("| ")) && span_has(flow, ':'))) {
			span_take_word(&flow);
			*rest = span_after(whole, MAX(FLOW_END, whole.size - flow.size + 1));
			return true;
		}
	}
	second = span_take_word(rest);
	while (span_all(second, is_digit) && rest->size) {
		struct span name = span_take_word(rest);

		if (span_has(name, ':')) {
			*rest = span_after(*rest, 1);
			return ends_at(whole, second, ID_END) || ends_at(whole, name, NAME_END);
		}
	}
	return false;
}

/*
 *   "CPU     ID                    FUNCTION:NAME"
 *   "CPU FUNCTION                                 "
 */
static bool is_heading(struct span text)
{
	return span_starts(text, SPAN("CPU ")) &&
	       (span_ends(text, SPAN(" FUNCTION:NAME")) || span_equal(text, SPAN("CPU FUNCTION")));
}

/*
 * Lines that stand for themselves. A per-CPU count repeats a part of the value above it.
 *
 *   "dtrace: 7 aggregation drops on CPU 2"
 *   "    [CPU 1]                2"
 *   "             0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f  0123456789abcdef"
 *   "           value  ------------- Distribution ------------- count    "
 *
 * With agghist and aggpack, keys lose the columns that tell them from frames.
 *
 *   "              key  ------------- Distribution ------------- count    "
 *   "              key  min .-----------. max  | count"
 */
static enum dtrace_kind marked_kind(const struct dtrace_line *line)
{
	struct span text = line->text;

	if (span_starts(line->whole, SPAN("dtrace: ")))
		return DTRACE_ASIDE;
	if (line->indent == STRING_INDENT)
		return DTRACE_TEXT;
	if (line->indent && span_starts(text, SPAN("[CPU ")) &&
	    (span_last(text) == ']' || field_is_integer(fields_last_word(text))))
		return span_last(text) == ']' ? DTRACE_UNREADABLE : DTRACE_ASIDE;
	if (span_ends(text, SPAN("e  f  0123456789abcdef")))
		return DTRACE_DUMP;
	if (span_ends(text, SPAN("- Distribution ------------- count")))
		return span_starts(text, SPAN("value ")) ? DTRACE_HISTOGRAM : DTRACE_UNREADABLE;
	if (span_ends(text, SPAN(" | count")) && span_find(text, SPAN("min .-")))
		return DTRACE_UNREADABLE;
	return DTRACE_TEXT;
}

static bool could_be_dump_row(struct span text)
{
	size_t digits = span_leading(text, is_hex);

	text = span_after(text, digits);
	return digits && span_skip(&text, SPAN(": ")) && span_leading(text, is_hex) == 2;
}

bool dtrace_is_plain_name(struct span text)
{
	return !span_ends(text, SPAN(" count")) && !span_ends(text, SPAN("9abcdef")) &&
	       !could_be_dump_row(text);
}

/*
 * A frame stands at the file's indent, or is a symbol well to the right of the keys.
 *
 *   "              shop`price+0x1c"
 *   "              StubRoutines (1)"
 *
 * Numbers, the rows of a hex dump and string keys can start in the same column.
 *
 *   "              512"
 *   "  shop`init                                         "
 */
static bool is_frame(const struct dtrace_line *line, size_t frame_indent)
{
	struct span rest = line->text;

	if (fields_are_padded(line->whole) &&
	    (line->indent == STRING_INDENT || line->whole.size == STRING_END))
		return false;
	if (line->indent <= STRING_INDENT && fields_end_in_column(line->whole))
		return false;
	if (field_is_integer(span_take_word(&rest)) ||
	    (could_be_dump_row(line->text) && !dtrace_has_offset(line->text)))
		return false;
	if (line->indent == frame_indent &&
	    (line->indent || (!is_digit(line->text.data[0]) && !span_all(line->text, is_hex))))
		return true;
	/* In the first column, a value may have run into other text, or be in hex. */
	if (line->indent == frame_indent)
		return dtrace_has_offset(line->text);
	return line->indent > STRING_INDENT && line->indent < STRING_END &&
	       dtrace_is_symbol(line->text);
}

static void set_text(struct dtrace_line *line, struct span whole)
{
	line->whole = whole;
	line->text = span_trim(whole);
	line->indent = fields_blank_width(span_between(whole.data, line->text.data));
}

struct dtrace_line dtrace_line(struct span whole, size_t frame_indent)
{
	struct dtrace_line line;
	struct span rest = SPAN("");

	/* A terminal echoes the interrupt that ends a trace, and cat keeps each file's mark. */
	span_skip(&whole, SPAN("^C"));
	span_skip(&whole, UTF8_BOM);
	set_text(&line, whole);
	if (!line.text.size) {
		/* A key that is all blanks fills its column. */
		line.kind = whole.size == STRING_END ? DTRACE_TEXT : DTRACE_BLANK;
	} else if (line.indent < CPU_END &&
	           (is_heading(line.text) ||
	            (is_digit(line.text.data[0]) && take_probe(whole, &rest)))) {
		line.kind = DTRACE_BANNER;
		set_text(&line, rest.size ? rest : span_after(whole, whole.size));
	} else {
		line.kind = marked_kind(&line);
		if (line.kind == DTRACE_TEXT && is_frame(&line, frame_indent))
			line.kind = DTRACE_FRAME;
	}
	return line;
}

bool dtrace_has_offset(struct span text)
{
	return name_without_offset(text).size < text.size || name_is_address(text);
}

bool dtrace_is_symbol(struct span text)
{
	struct frame parts;

	if (dtrace_has_offset(text))
		return true;
	parts = frame_split_module(text);
	return parts.module.size && !is_blank(span_last(parts.module)) &&
	       !is_blank(parts.function.data[0]);
}

bool dtrace_is_sure_frame(const struct dtrace_line *line)
{
	return line->kind == DTRACE_FRAME &&
	       (line->indent > STRING_INDENT || dtrace_has_offset(line->text) ||
	        (line->indent < STRING_INDENT && dtrace_is_symbol(line->text)));
}

bool dtrace_is_annotation(struct span text)
{
	return span_starts(text, SPAN("[ ")) && span_last(text) == ']';
}

/*
 *   "              64 |@@@@@@@@@@                               1        "
 *   "          >= 100 |                                         0        "
 */
bool dtrace_histogram_row(struct span text, weight *count)
{
	struct span bucket;

	if (!span_skip(&text, SPAN("< ")))
		span_skip(&text, SPAN(">= "));
	bucket = span_take_word(&text);
	return field_is_integer(bucket) && span_has(text, '|') &&
	       field_is_integer(fields_last_word(text)) &&
	       weight_parse(fields_last_word(text), count) && weight_fits(*count);
}

static size_t hex_value(struct span digits)
{
	size_t value = 0;

	for (size_t i = 0; i < digits.size; i++)
		value = value * 16 + (size_t)(is_digit(digits.data[i]) ? digits.data[i] - '0'
		                                                       : (digits.data[i] & 7) + 9);
	return value;
}

/*
 *   "         0: 63 61 66 c3 a9 00 00 00 00 00 00 00 00 00 00 00  caf............."
 *   "        10: 00 00 00 00                                      ...."
 */
bool dtrace_dump_row(struct span text, struct buffer *bytes)
{
	struct span offset = span_take_until(&text, ':');
	size_t start = bytes->size;

	if (!span_all(offset, is_hex) || hex_value(offset) != start)
		return false;
	while (bytes->size < start + DUMP_ROW_BYTES && span_skip(&text, SPAN(" ")) &&
	       span_leading(text, is_hex) == 2) {
		buffer_add_char(bytes, (char)hex_value(span_head(text, 2)));
		text = span_after(text, 2);
	}
	return bytes->size > start;
}

/*
 *   "dtrace: description 'profile-97 ' matched 1 probe"
 *   "dtrace: pid 77 has exited"
 *   "dtrace: failed to initialize dtrace: DTrace requires additional privileges"
 */
bool dtrace_tells_of_failure(struct span aside)
{
	static const char *const routine[] = {
		"' matched ",       "dtrace: pid ",         " lowered to ",     " raised to ",
		" thread priority", "allowing destructive", "protection is on", "[CPU ",
	};

	for (size_t i = 0; i < LENGTH(routine); i++)
		if (span_find(aside, span_of(routine[i])))
			return false;
	return true;
}

uint64_t dtrace_drops(struct span aside)
{
	uint64_t count;

	span_take_word(&aside);
	if (span_to_u64(span_take_word(&aside), &count) && span_find(aside, SPAN(" drop")))
		return count;
	return 0;
}
