#include "formats/dtrace/piece.h"

#define UNSURE                                                                                     \
	"this record is not laid out like the first; print one aggregation, with no format or "    \
	"with %k%@d\\n"

#define KEY_LEFT_OVER                                                                              \
	"text after the last value, so each key may belong to the stack above it; end a printa "   \
	"format in %k%@d\\n, and print nothing below"

static void refuse(struct piece *piece, const char *cause)
{
	piece->kind = PIECE_FAULT;
	piece->cause = cause;
	piece->fault_line = piece->first;
}

/*
 * A record of another shape is skipped only if it is surely of another aggregation, which takes
 * DTrace's own columns. Words right above frames are a title at the top of the file, and wherever
 * keys have a column of their own.
 */
static void judge_other(struct cursor *cursor, const struct dtrace_line *line, struct piece *piece)
{
	const struct layout *layout = cursor->layout;
	bool has_columns = layout->indent > STRING_INDENT && !shape_is_free(&layout->shape);

	if (!piece->shape.has_stack)
		return;
	if (piece->shape.lines[0].kinds[0] == FIELD_FREE_KEY && !field_is_integer(line->text) &&
	    (cursor->is_at_top || has_columns)) {
		piece->kind = PIECE_TEXT;
		cursor->at = piece->first + 1;
	} else if (!has_columns || shape_is_free(&piece->shape)) {
		refuse(piece, UNSURE);
	}
}

static bool has_only_blanks_left(struct cursor *cursor)
{
	size_t at = cursor->at;
	bool is_at_end = cursor_skip_blanks(cursor).kind == DTRACE_END;

	cursor->at = at;
	return is_at_end;
}

/*
 * Text right above the key of a printa() format may well be another key. Text right below the last
 * value suggests that the format ends in its key, and that each was taken for the next record's.
 *
 *   "3"                        "libc.so.1`write+0xa"
 *   "nginx"                    "3"
 *   "write"                    "nginx"
 *   "libc.so.1`write+0xa"
 */
static void judge_text(struct cursor *cursor, struct piece *piece)
{
	enum dtrace_kind next;

	if (cursor->is_at_top || cursor->layout->shape.lines[0].kinds[0] != FIELD_FREE_KEY ||
	    cursor_at_boundary(cursor))
		return;
	next = cursor_ahead(cursor, 0).kind;
	if (next == DTRACE_TEXT || next == DTRACE_FRAME)
		refuse(piece, UNSURE);
	else if (!cursor->follows_break && has_only_blanks_left(cursor))
		refuse(piece, KEY_LEFT_OVER);
}

static void read_content(struct cursor *cursor, const struct dtrace_line *line, struct piece *piece)
{
	if (!cursor->layout->has_shape) {
		piece_guess(cursor, false, piece);
		return;
	}
	record_clear(&cursor->record);
	piece->kind = PIECE_RECORD;
	if (piece_match(cursor, *line, piece))
		return;
	cursor->at = piece->first;
	piece->kind = PIECE_TEXT;
	if (line->kind == DTRACE_BANNER)
		return;
	piece_guess(cursor, false, piece);
	if (piece->kind == PIECE_OTHER)
		judge_other(cursor, line, piece);
	else if (piece->kind == PIECE_TEXT)
		judge_text(cursor, piece);
}

void piece_read(struct cursor *cursor, struct piece *piece)
{
	struct dtrace_line line = cursor_peek(cursor);

	piece->first = cursor->at;
	if (line.kind == DTRACE_END) {
		piece->kind = PIECE_END;
		return;
	}
	if (line.kind == DTRACE_BLANK || (line.kind == DTRACE_BANNER && !line.text.size))
		piece->kind = PIECE_BREAK;
	else
		read_content(cursor, &line, piece);
	/* What a probe traces by itself is expected on its line. */
	if (line.kind == DTRACE_BANNER && piece->kind == PIECE_TEXT)
		piece->kind = PIECE_BREAK;
	if (piece->kind == PIECE_BREAK)
		cursor->at = piece->first + 1;
	cursor->follows_break = piece->kind == PIECE_BREAK;
	cursor->is_at_top &= piece->kind == PIECE_BREAK || piece->kind == PIECE_TEXT;
}

/* True if the line just passed ends in a number that nothing hangs from. */
static bool has_passed_value(struct cursor *cursor)
{
	struct dtrace_line line = cursor_line(cursor, cursor->at - 1), next;
	weight count;

	if (line.kind != DTRACE_TEXT || !field_is_integer(fields_last_word(line.text)))
		return false;
	if (cursor_at_boundary(cursor))
		return true;
	next = cursor_ahead(cursor, 0);
	if (dtrace_histogram_row(line.text, &count))
		return !dtrace_histogram_row(next.text, &count);
	if (!line.indent)
		return fields_count_integers(line.text) > 0;
	return fields_end_in_column(line.whole) && !dtrace_is_sure_frame(&next) &&
	       next.kind != DTRACE_DUMP && next.kind != DTRACE_HISTOGRAM;
}

void piece_skip_fault(struct cursor *cursor, const struct piece *piece)
{
	cursor->at = MAX(cursor->at, piece->first + 1);
	while (!has_passed_value(cursor)) {
		enum dtrace_kind kind = cursor_peek(cursor).kind;

		if (kind == DTRACE_END || kind == DTRACE_BANNER)
			break;
		cursor->at++;
	}
}
