/* Reading a piece whose shape is not known: to learn a layout, or to say why it does not match. */
#include "formats/dtrace/piece.h"

#define NOT_A_FRAME                                                                                \
	"neither a frame nor a value; keep other output apart with dtrace -o, and end a printa "   \
	"format in %k%@d\\n"
#define NO_VALUE "this stack has no value; count stacks in an aggregation, and print the value last"
#define CUT_SHORT "the input ends inside this record, before its value (--lenient skips it)"
#define NO_LAST_VALUE                                                                              \
	"no value below this stack; the input is cut short, or a printa format does not end in "   \
	"%k%@d\\n"
#define THIRD_STACK "a third stack in one record; a value or a blank line is missing above"
#define NO_END "these keys are not followed by a value; print the aggregation with no format"
#define TOO_WIDE "more than the limit of 31 keys and values on a line"
#define UNREADABLE "this layout cannot be read back; record without agghist, aggpack and aggpercpu"

struct guess {
	struct cursor *cursor;
	struct piece *piece;
	struct shape *shape;
	bool expects_key;
	bool is_line_open; /* a hex dump has broken the last line of fields, which goes on */
	bool is_record;    /* something has been seen that a title does not have */
};

/* Each step returns true if the piece goes on, and one of these if it does not. */
static bool finish(struct guess *guess, enum piece_kind kind)
{
	guess->piece->kind = kind;
	guess->shape->has_stack = guess->cursor->record.stacks > 0;
	return false;
}

static bool fault(struct guess *guess, size_t line, const char *cause)
{
	guess->piece->cause = cause;
	guess->piece->fault_line = line;
	return finish(guess, PIECE_FAULT);
}

/* Where frames are hardly indented, a value with text before it has been taken for one. */
static bool fault_in_stacks(struct guess *guess, size_t line, const char *cause)
{
	if (guess->cursor->layout->indent <= STRING_INDENT && guess->cursor->record.stacks)
		return fault(guess, guess->piece->first, NO_LAST_VALUE);
	return fault(guess, line, cause);
}

/* Text right above a value was more likely its key or its frame. */
static bool finish_text(struct guess *guess)
{
	struct cursor *cursor = guess->cursor;
	struct dtrace_line next;

	if (cursor_at_boundary(cursor))
		return finish(guess, PIECE_TEXT);
	next = cursor_ahead(cursor, 0);
	if (next.kind == DTRACE_TEXT && next.indent + next.text.size == VALUE_WIDTH &&
	    fields_count_integers(next.text))
		return fault(guess, guess->piece->first, NOT_A_FRAME);
	return finish(guess, PIECE_TEXT);
}

static bool add_fields(struct guess *guess, size_t at, const uint8_t *kinds, size_t count)
{
	struct shape *shape = guess->shape;
	struct field_line *line;

	if (!guess->is_line_open && shape->line_count == MOST_FIELD_LINES)
		return fault(guess, guess->piece->first, NO_END);
	if (!shape->line_count)
		shape->leads = !guess->cursor->record.stacks;
	shape->line_count += !guess->is_line_open;
	line = &shape->lines[shape->line_count - 1];
	if (line->count + count > MOST_FIELDS)
		return fault(guess, at, TOO_WIDE);
	memcpy(line->kinds + line->count, kinds, count);
	line->count += (uint8_t)count;
	guess->is_line_open = false;
	return true;
}

static bool opens_stack(const struct guess *guess, const struct dtrace_line *line)
{
	return line->kind == DTRACE_FRAME &&
	       (line->indent > STRING_INDENT || guess->cursor->layout->has_helpers ||
	        dtrace_is_symbol(line->text));
}

/* True if the lines at the cursor go on with a record, which makes the line above them keys. */
static bool record_goes_on(struct guess *guess, bool past_blank)
{
	struct cursor *cursor = guess->cursor;
	struct dtrace_line next = cursor_ahead(cursor, 0);

	if (next.kind != DTRACE_BLANK)
		return next.kind == DTRACE_DUMP || next.kind == DTRACE_HISTOGRAM ||
		       dtrace_is_sure_frame(&next);
	if (!past_blank)
		return false;
	next = cursor_ahead(cursor, 1);
	return next.kind == DTRACE_HISTOGRAM ||
	       (guess->expects_key && (next.kind == DTRACE_DUMP || next.kind == DTRACE_BLANK ||
	                               opens_stack(guess, &next)));
}

/*
 * Outside DTrace's own columns, a first line is the key of a printa() format if frames follow it.
 *
 *   "nginx"
 *   "app`lex+0x1c"
 */
static bool guess_free_key(struct guess *guess, const struct dtrace_line *line)
{
	struct cursor *cursor = guess->cursor;
	uint8_t kind = line->kind == DTRACE_FRAME && line->indent == STRING_INDENT ? FIELD_STRING
	                                                                           : FIELD_FREE_KEY;
	struct dtrace_line next;

	cursor->at++;
	if (cursor_at_boundary(cursor))
		return finish(guess, PIECE_TEXT);
	next = cursor_ahead(cursor, 0);
	if (!opens_stack(guess, &next) && !record_goes_on(guess, true))
		return finish_text(guess);
	return add_fields(guess, guess->piece->first, &kind, 1);
}

/*
 * A line of integers below frames holds the values of a printa() format, unless it is a key between
 * two stacks, or above the real value.
 *
 *   "app`main+0x40"        "              kern`copyout+0x9"
 *   "3 900"                "     4242"
 *                          "              shop`main+0x40"
 */
static bool are_free_values(struct guess *guess, const struct dtrace_line *line, bool is_boundary)
{
	struct dtrace_line next;
	uint8_t kinds[MOST_FIELDS + 1];
	size_t count;

	if (!guess->cursor->record.stacks || guess->is_line_open)
		return false;
	if (is_boundary || !line->indent)
		return true;
	next = cursor_ahead(guess->cursor, 0);
	count = next.kind == DTRACE_TEXT ? fields_guess(next.whole, kinds) : 0;
	return !(count && kinds[count - 1] == FIELD_WIDE) && !record_goes_on(guess, true);
}

/* The wide integers at the end are values, except that a row has at least one key. */
static bool finish_values(struct guess *guess)
{
	struct shape *shape = guess->shape;
	const struct field_line *last = &shape->lines[shape->line_count - 1];

	while (shape->values < last->count &&
	       (last->kinds[last->count - 1 - shape->values] == FIELD_WIDE ||
	        last->kinds[0] == FIELD_FREE_VALUE))
		shape->values++;
	if (shape->values > 1 && shape->values == last->count && shape->line_count == 1 &&
	    !guess->cursor->record.stacks)
		shape->values--;
	return finish(guess, PIECE_OTHER);
}

/*
 * A lone string with no padding is a title if a blank line follows it, or a string that has its
 * padding. Otherwise it is a key that is long, or that an editor has trimmed.
 *
 *   "  Stacks of the shop"        "  shop"
 *   ""                            "              shop`main+0x40"
 */
static bool is_title(struct guess *guess)
{
	struct dtrace_line next = cursor_ahead(guess->cursor, 0);

	if (next.kind == DTRACE_TEXT)
		return next.indent <= STRING_INDENT && fields_are_padded(next.whole);
	return next.kind != DTRACE_END && !opens_stack(guess, &next) &&
	       !record_goes_on(guess, true);
}

static bool guess_text(struct guess *guess, const struct dtrace_line *line)
{
	struct cursor *cursor = guess->cursor;
	size_t at = cursor->at, integers = fields_count_integers(line->whole);
	uint8_t kinds[MOST_FIELDS + 1];
	size_t count = fields_guess(line->whole, kinds);
	bool is_boundary, is_wide;

	if (!count && at == guess->piece->first)
		return guess_free_key(guess, line);
	if (count && kinds[count - 1] == FIELD_STRING)
		count = fields_guess(cursor_take_string_lines(cursor, line, true), kinds);
	else
		cursor->at++;
	is_boundary = cursor_at_boundary(cursor);
	is_wide = count && kinds[count - 1] == FIELD_WIDE;
	if (!is_wide && integers && are_free_values(guess, line, is_boundary)) {
		count = MIN(integers, sizeof kinds);
		memset(kinds, FIELD_FREE_VALUE, count);
		return add_fields(guess, at, kinds, count) && finish_values(guess);
	}
	if (!count || (is_boundary && !is_wide))
		return fault(guess, at, NOT_A_FRAME);
	if (!add_fields(guess, at, kinds, count))
		return false;
	if (is_wide && (is_boundary || !record_goes_on(guess, !cursor->record.stacks)))
		return finish_values(guess);
	guess->is_line_open = cursor_ahead(cursor, 0).kind == DTRACE_DUMP;
	guess->is_record |= count > 1 || kinds[0] != FIELD_STRING ||
	                    fields_are_padded(line->whole) || dtrace_is_symbol(line->text);
	return guess->is_record || !is_title(guess) || finish(guess, PIECE_TEXT);
}

/*
 * A stack starts with a line break, so a first line that has none above it is a key, unless it
 * looks more like the frames below it. Text that is no symbol is a key in any case, if the file
 * has no helper's frames.
 *
 *   "3"                     "3"
 *   "app`lex"               "app`lex+0x1c"
 *   "app`lex+0x1c"          "app`main+0x40"
 */
static bool is_key_among_frames(struct guess *guess, const struct dtrace_line *line)
{
	struct cursor *cursor = guess->cursor;
	struct dtrace_line next;

	if (line->indent > STRING_INDENT || cursor->at != guess->piece->first)
		return false;
	if (!dtrace_is_symbol(line->text))
		return !cursor->follows_break || !cursor->layout->has_helpers;
	if (cursor->follows_break || dtrace_has_offset(line->text))
		return false;
	next = cursor_ahead(cursor, 1);
	return dtrace_has_offset(next.text) || (guess->expects_key && next.kind == DTRACE_BLANK);
}

static bool guess_frames(struct guess *guess, const struct dtrace_line *line)
{
	struct cursor *cursor = guess->cursor;

	if (is_key_among_frames(guess, line))
		return guess_free_key(guess, line);
	if (cursor->record.stacks == RECORD_MOST_STACKS)
		return fault_in_stacks(guess, cursor->at, THIRD_STACK);
	guess->is_line_open = false;
	guess->is_record = true;
	return cursor_take_stack(cursor) || finish(guess, PIECE_TEXT);
}

static bool guess_dump(struct guess *guess)
{
	const uint8_t kind = FIELD_STRING;
	size_t at = guess->cursor->at;

	if (!add_fields(guess, at, &kind, 1))
		return false;
	guess->is_line_open = guess->is_record = true;
	return cursor_take_dump(guess->cursor) || fault(guess, at, "this hex dump has no rows");
}

static bool guess_histogram(struct guess *guess)
{
	size_t at = guess->cursor->at;
	const char *cause = cursor_take_histogram(guess->cursor, &guess->piece->histogram);

	return cause ? fault(guess, at, cause) : finish(guess, PIECE_OTHER);
}

static bool guess_line(struct guess *guess)
{
	struct cursor *cursor = guess->cursor;
	struct dtrace_line line = cursor_peek(cursor);
	size_t first = guess->piece->first;

	switch (line.kind) {
	case DTRACE_BLANK:
		cursor->at++;
		guess->is_line_open =
			guess->is_line_open && cursor_peek(cursor).kind == DTRACE_DUMP;
		return true;
	case DTRACE_FRAME:
		return guess_frames(guess, &line);
	case DTRACE_TEXT:
		return guess_text(guess, &line);
	case DTRACE_DUMP:
		return guess_dump(guess);
	case DTRACE_HISTOGRAM:
		return guess_histogram(guess);
	case DTRACE_BANNER:
		if (cursor->at == first)
			return guess_free_key(guess, &line);
		return fault(guess, first, cursor->record.stacks ? NO_VALUE : NO_END);
	case DTRACE_UNREADABLE:
		return fault(guess, cursor->at++, UNREADABLE);
	default:
		return fault_in_stacks(guess, first, CUT_SHORT);
	}
}

void piece_guess(struct cursor *cursor, bool expects_key, struct piece *piece)
{
	struct guess guess = { cursor, piece, &piece->shape, expects_key, false, false };

	piece->shape = (struct shape){ 0 };
	piece->first = cursor->at;
	record_clear(&cursor->record);
	while (guess_line(&guess))
		;
}
