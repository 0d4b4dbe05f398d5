/*
 * Finding a file's layout. One record can mislead: a stack may be empty, and a long key may look
 * like two. So each of the first records proposes a shape, and the shape that explains most wins.
 */
#include "formats/dtrace/piece.h"

#define MOST_CANDIDATES 16
#define SAMPLE_RECORDS 64
/* This many records with no key leave no doubt. */
#define SAMPLE_WITHOUT_KEYS 4
#define MOST_INDENT 256

struct sample {
	struct shape candidates[MOST_CANDIDATES];
	size_t count, records;
	bool has_stack, has_keys;
	size_t anchor; /* the last line of the first record, which the winner must explain */
	size_t end;    /* the line after the last record */
};

/* True for a line that would be a frame at its own indent, and is a symbol or ends a stack. */
static bool votes_for_indent(struct cursor *cursor, size_t at, const struct dtrace_line *line)
{
	struct dtrace_line next;
	bool is_above_value;

	if (line->kind == DTRACE_BANNER || line->indent >= MOST_INDENT ||
	    dtrace_line(line->whole, line->indent).kind != DTRACE_FRAME ||
	    field_is_integer(fields_last_word(line->text)) || dtrace_is_annotation(line->text))
		return false;
	next = cursor_line(cursor, at + 1);
	is_above_value = fields_count_integers(next.text) > 0;
	if (line->indent != STRING_INDENT)
		return dtrace_is_symbol(line->text) ||
		       (line->indent > STRING_INDENT && is_above_value);
	if (dtrace_has_offset(line->text))
		return next.kind != DTRACE_HISTOGRAM && next.kind != DTRACE_DUMP;
	return dtrace_is_symbol(line->text) && is_above_value && line->whole.size < STRING_END;
}

/* Long symbols as keys are indented by two, so that indent wins only if no other has a vote. */
static size_t find_indent(struct cursor *cursor)
{
	size_t votes[MOST_INDENT] = { 0 }, best = DTRACE_USUAL_INDENT;

	for (size_t at = 0; at < cursor->ends.count && votes[best] < SAMPLE_RECORDS; at++) {
		struct dtrace_line line = cursor_line(cursor, at);

		if (!votes_for_indent(cursor, at, &line))
			continue;
		if (line.indent == DTRACE_USUAL_INDENT && !votes[best])
			return line.indent;
		if (++votes[line.indent] > votes[best] && line.indent != STRING_INDENT)
			best = line.indent;
	}
	return !votes[best] && votes[STRING_INDENT] ? STRING_INDENT : best;
}

/*
 * Text right below a frame is a helper's.
 *
 *   "libjvm.so`JVM_Sleep+0x44"
 *   "org/shop/Cart.add(I)V"
 */
static bool find_helpers(struct cursor *cursor)
{
	bool follows_frame = false;

	for (size_t at = 0; at < cursor->ends.count; at++) {
		struct dtrace_line line = cursor_line(cursor, at);

		if (follows_frame && line.kind == DTRACE_FRAME && !dtrace_is_symbol(line.text))
			return true;
		follows_frame = line.kind == DTRACE_FRAME && dtrace_has_offset(line.text);
	}
	return false;
}

static void rewind_cursor(struct cursor *cursor)
{
	cursor->at = 0;
	cursor->follows_break = cursor->passed_end = false;
	cursor->is_at_top = true;
}

/* Reads a piece, and skips it if it is faulty. Returns false if there is no whole piece left. */
static bool next_piece(struct cursor *cursor, bool is_cut, struct piece *piece)
{
	piece_read(cursor, piece);
	if (piece->kind == PIECE_FAULT)
		piece_skip_fault(cursor, piece);
	return piece->kind != PIECE_END && !(is_cut && cursor->passed_end);
}

static size_t count_fields(const struct shape *shape)
{
	size_t count = 0;

	for (size_t i = 0; i < shape->line_count; i++)
		count += shape->lines[i].count;
	return count;
}

static void propose(struct sample *sample, const struct shape *shape)
{
	for (size_t i = 0; i < sample->count; i++)
		if (!memcmp(&sample->candidates[i], shape, sizeof *shape))
			return;
	if (sample->count < MOST_CANDIDATES)
		sample->candidates[sample->count++] = *shape;
}

/*
 * Right below a record, a line is likely to start the next, even if it looks like a title or a row.
 *
 *   "                3"
 *   "  shop                                                           4242"
 *   ""
 *   "              shop`main+0x40"
 */
static void propose_with_key(struct sample *sample, struct cursor *cursor)
{
	size_t at = cursor->at;
	enum dtrace_kind kind = cursor_peek(cursor).kind;
	bool passed_end = cursor->passed_end;
	struct piece piece;

	if (kind == DTRACE_TEXT || kind == DTRACE_FRAME) {
		piece_guess(cursor, true, &piece);
		if (piece.kind == PIECE_OTHER && piece.shape.has_stack)
			propose(sample, &piece.shape);
	}
	cursor->at = at;
	cursor->passed_end = passed_end;
}

/* Records with frames go before rows, so the first of them starts the sample anew. */
static void add_to_sample(struct sample *sample, struct cursor *cursor, const struct shape *shape)
{
	if (shape->has_stack && !sample->has_stack)
		*sample = (struct sample){ .has_stack = true, .has_keys = sample->records > 0 };
	sample->has_keys |= !shape->has_stack || count_fields(shape) > shape->values;
	if (shape->has_stack != sample->has_stack || sample->records == SAMPLE_RECORDS)
		return;
	sample->anchor = sample->records++ ? sample->anchor : cursor->at - 1;
	sample->end = cursor->at;
	propose(sample, shape);
	if (shape->has_stack)
		propose_with_key(sample, cursor);
}

static bool is_enough(const struct sample *sample)
{
	bool is_plain = !sample->has_keys && sample->count == 1;

	return sample->has_stack &&
	       sample->records >= (is_plain ? SAMPLE_WITHOUT_KEYS : SAMPLE_RECORDS);
}

/* How many lines and records of the sample the layout explains; 0 unless the first is one. */
static size_t score(const struct sample *sample, struct cursor *cursor)
{
	bool has_anchor = false;
	size_t lines = 0;
	struct piece piece;

	rewind_cursor(cursor);
	while (cursor->at < sample->end && next_piece(cursor, false, &piece)) {
		size_t explained = cursor->at - piece.first + 1;

		if (piece.kind != PIECE_RECORD)
			continue;
		has_anchor |= piece.first <= sample->anchor && sample->anchor < cursor->at;
		lines += explained - MIN(explained, piece.doubt);
	}
	return has_anchor ? lines : 0;
}

/* Of two shapes that explain as much, the one with more fields does so less by chance. */
static void choose_shape(struct layout *layout, const struct sample *sample, struct cursor *cursor)
{
	const struct shape *best = &sample->candidates[0];
	size_t best_lines = 0;

	layout->has_shape = sample->count > 0;
	for (size_t i = 0; sample->count > 1 && i < sample->count; i++) {
		const struct shape *shape = &sample->candidates[i];
		size_t lines;

		layout->shape = *shape;
		lines = score(sample, cursor);
		if (lines > best_lines ||
		    (lines && lines == best_lines && count_fields(shape) > count_fields(best))) {
			best = shape;
			best_lines = lines;
		}
	}
	layout->shape = *best;
}

bool layout_learn(struct layout *layout, struct cursor *cursor, struct span head, bool is_cut)
{
	struct sample sample = { 0 };
	struct piece piece;
	bool has_piece = false;

	*layout = (struct layout){ .indent = DTRACE_USUAL_INDENT };
	cursor_start(cursor, layout, head);
	layout->indent = find_indent(cursor);
	layout->has_helpers = layout->indent <= STRING_INDENT && find_helpers(cursor);
	rewind_cursor(cursor);
	while (!is_enough(&sample) && next_piece(cursor, is_cut, &piece)) {
		if (piece.kind == PIECE_OTHER)
			add_to_sample(&sample, cursor, &piece.shape);
		has_piece |= piece.kind != PIECE_BREAK;
	}
	choose_shape(layout, &sample, cursor);
	return has_piece || piece.kind == PIECE_END || piece.kind == PIECE_FAULT;
}
