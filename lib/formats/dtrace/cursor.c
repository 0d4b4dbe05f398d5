#include "formats/dtrace/cursor.h"

#include "base/scan.h"
#include "formats/dtrace/fast_path.h"
#include "profile/frame.h"

/* An IPv6 address is no longer, and the kernel's buffers for names are. */
#define ADDRESS_SIZE 16
/* This keeps the time linear where every line of a long text is tried as a key. */
#define MOST_STRING_LINES 64

void cursor_start(struct cursor *cursor, const struct layout *layout, struct span text)
{
	cursor->layout = layout;
	cursor->text = text.data;
	cursor->ends.count = cursor->at = 0;
	cursor->follows_break = cursor->is_at_top = false;
	cursor->passed_aside = cursor->passed_end = false;
	arena_reset(&cursor->copies);
	for (size_t start = 0; start < text.size; start += LINES_BLOCK) {
		struct span block = span_head(span_after(text, start), LINES_BLOCK);
		uint32_t *ends;
		size_t count;

		ARRAY_RESERVE(cursor->ends, block.size + SCAN_SLACK);
		ends = cursor->ends.items + cursor->ends.count;
		count = scan.find_all(block, '\n', ends);
		/* Going four at a time, into the slack, lets the compiler use vectors. */
		for (uint32_t *four = ends; four < ends + count; four += 4)
			for (size_t i = 0; i < 4; i++)
				four[i] += (uint32_t)start;
		cursor->ends.count += count;
	}
}

void cursor_release(struct cursor *cursor)
{
	ARRAY_RELEASE(cursor->ends);
	record_release(&cursor->record);
	arena_release(&cursor->copies);
	buffer_release(&cursor->scratch);
}

struct dtrace_line cursor_line(struct cursor *cursor, size_t line)
{
	struct span whole;

	if (line >= cursor->ends.count) {
		cursor->passed_end = true;
		whole = (struct span){ cursor_position(cursor, cursor->ends.count), 0 };
		return (struct dtrace_line){ DTRACE_END, whole, whole, 0 };
	}
	whole = span_between(cursor_position(cursor, line),
	                     cursor->text + cursor->ends.items[line]);
	while (span_last(whole) == '\r')
		whole.size--;
	if (!whole.size)
		return (struct dtrace_line){ DTRACE_BLANK, whole, whole, 0 };
	return dtrace_line(whole, cursor->layout->indent);
}

struct dtrace_line cursor_peek(struct cursor *cursor)
{
	for (;; cursor->at++) {
		struct dtrace_line line = cursor_line(cursor, cursor->at);

		if (line.kind != DTRACE_ASIDE)
			return line;
		cursor->passed_aside = true;
	}
}

struct dtrace_line cursor_ahead(struct cursor *cursor, size_t count)
{
	for (size_t at = cursor->at;; at++) {
		struct dtrace_line line = cursor_line(cursor, at);

		if (line.kind != DTRACE_ASIDE && !count--)
			return line;
	}
}

struct dtrace_line cursor_skip_blanks(struct cursor *cursor)
{
	for (;; cursor->at++) {
		struct dtrace_line line = cursor_peek(cursor);

		if (line.kind != DTRACE_BLANK)
			return line;
	}
}

bool cursor_at_boundary(struct cursor *cursor)
{
	struct dtrace_line window[BOUNDARY_WINDOW] = { 0 };

	if (!cursor->layout->has_shape ||
	    !is_digit(span_last(cursor_line(cursor, cursor->at - 1).text)))
		return false;
	for (size_t i = 0; i < BOUNDARY_WINDOW; i++)
		if (cursor->at + i > BOUNDARY_LINE)
			window[i] = cursor_line(cursor, cursor->at + i - BOUNDARY_LINE - 1);
	return layout_is_boundary(cursor->layout, window);
}

static void add_frame(struct cursor *cursor, struct span text)
{
	ARRAY_PUSH(cursor->record.frames, cursor->keeps_offsets ? text : name_without_offset(text));
}

/*
 * A helper's annotation is printed below its frame, but is that frame's child.
 *
 *   "              libpy.so`eval+0x91"
 *   "                [ cart.py:12 (total) ]"
 */
static void add_annotation(struct spans *frames, struct span text)
{
	ARRAY_PUSH(*frames, ARRAY_LAST(*frames));
	frames->items[frames->count - 2] = text;
}

/*
 * Where frames are hardly indented, a title looks like a helper's frame. It has no symbol below
 * it, and no value.
 *
 *   "Tracing... Hit Ctrl-C to end."
 *   ""
 *   "app`main+0x40"
 */
bool cursor_take_stack(struct cursor *cursor)
{
	struct record *record = &cursor->record;
	size_t first = record->frames.count;
	bool is_sure = record->stacks > 0 || cursor->layout->indent > STRING_INDENT;
	struct dtrace_line line;

	record->starts[record->stacks++] = first;
	for (;; cursor->at++) {
		fast_take_frames(cursor, &record->frames);
		line = cursor_peek(cursor);
		if (record->frames.count > first && dtrace_is_annotation(line.text) &&
		    line.kind != DTRACE_BANNER && line.indent >= cursor->layout->indent &&
		    !(line.indent == STRING_INDENT && fields_are_padded(line.whole)))
			add_annotation(&record->frames, line.text);
		else if (line.kind == DTRACE_FRAME)
			add_frame(cursor, line.text);
		else
			break;
		is_sure = is_sure || line.indent > STRING_INDENT || dtrace_is_symbol(line.text);
	}
	return is_sure || line.kind == DTRACE_TEXT || line.kind == DTRACE_HISTOGRAM;
}

/*
 * A line break in a string is printed as it is, and the padding comes after the last piece.
 *
 *   "  sh -c cd /opt/shop"
 *   "make all                       "
 */
static bool continues_string(const struct dtrace_line *line, const struct dtrace_line *next,
                             bool awaits_string)
{
	struct span rest = next->text;

	if (next->kind != DTRACE_TEXT || span_ends(line->whole, SPAN("  ")) ||
	    fields_end_in_column(line->whole) || dtrace_has_offset(next->text))
		return false;
	if (next->indent == STRING_INDENT && (awaits_string || fields_are_padded(next->whole)))
		return false;
	if (!next->indent)
		return !fields_count_integers(next->whole);
	return next->indent >= VALUE_WIDTH || !field_is_integer(span_take_word(&rest));
}

struct span cursor_take_string_lines(struct cursor *cursor, const struct dtrace_line *first,
                                     bool awaits_string)
{
	struct buffer *joined = &cursor->scratch;
	struct dtrace_line line = *first, next;
	size_t end = cursor->at + MOST_STRING_LINES;
	bool has_field = first->indent && span_find(first->whole, SPAN("  "));

	joined->size = 0;
	for (cursor->at++; has_field && cursor->at < end; cursor->at++) {
		next = cursor_ahead(cursor, 0);
		if (!continues_string(&line, &next, awaits_string) || cursor_at_boundary(cursor))
			break;
		buffer_add(joined, span_trim_end(line.whole));
		buffer_add_char(joined, ' ');
		line = cursor_peek(cursor);
	}
	if (!joined->size)
		return line.whole;
	buffer_add(joined, line.whole);
	return arena_copy(&cursor->copies, buffer_span(joined));
}

static bool is_not_nul(char c)
{
	return !is_nul(c);
}

static bool is_no_control(char c)
{
	return (uint8_t)c >= ' ' || is_space(c);
}

/*
 * DTrace dumps a string that is empty, has bytes outside ASCII, or has stale bytes after its end.
 * Any other dump is binary, such as an IPv6 address, and is named by its hex digits.
 */
static struct span dumped_key(struct arena *arena, struct span bytes)
{
	struct span string = span_head(bytes, span_leading(bytes, is_not_nul));
	struct buffer digits = { 0 };

	if ((span_all(string, is_no_control) && bytes.size > ADDRESS_SIZE) ||
	    span_all(span_after(bytes, string.size), is_nul))
		return arena_copy(arena, span_trim(string));
	buffer_add(&digits, SPAN("0x"));
	for (size_t i = 0; i < bytes.size; i++)
		buffer_printf(&digits, "%02x", (uint8_t)bytes.data[i]);
	string = arena_copy(arena, buffer_span(&digits));
	buffer_release(&digits);
	return string;
}

bool cursor_take_dump(struct cursor *cursor)
{
	cursor->scratch.size = 0;
	do
		cursor->at++;
	while (dtrace_dump_row(cursor_peek(cursor).text, &cursor->scratch));
	ARRAY_PUSH(cursor->record.keys, dumped_key(&cursor->copies, buffer_span(&cursor->scratch)));
	return cursor->scratch.size > 0;
}

/* A whole table ends with a blank line, an empty bucket, or the bucket for all larger values. */
const char *cursor_take_histogram(struct cursor *cursor, weight *sum)
{
	struct dtrace_line line;
	bool is_closed = false;
	weight count;

	*sum = 0;
	for (cursor->at++;; cursor->at++) {
		line = cursor_peek(cursor);
		if (line.kind == DTRACE_BANNER || !dtrace_histogram_row(line.text, &count))
			break;
		weight_add(sum, count);
		is_closed = !count || line.text.data[0] == '>';
	}
	if (line.kind == DTRACE_BLANK ? cursor_ahead(cursor, 1).kind == DTRACE_HISTOGRAM
	                              : is_closed && line.whole.size == VALUE_WIDTH &&
	                                        fields_count_integers(line.whole))
		return "this histogram is joined with another aggregation; print each by itself";
	/* Blanks at the very end are the start of another row. */
	if (line.kind == DTRACE_BLANK &&
	    (!line.whole.size || cursor_ahead(cursor, 1).kind != DTRACE_END))
		return NULL;
	return is_closed ? NULL : "the histogram is cut short or damaged";
}
