/* Reading a record whose shape is known. */
#include "formats/dtrace/piece.h"

#define ALL_LINES SIZE_MAX

struct match {
	struct cursor *cursor;
	struct piece *piece;
	const struct shape *shape;
	size_t line, field; /* of the shape: what comes next */
};

static const struct field_line *awaited(const struct match *match)
{
	return &match->shape->lines[match->line];
}

static bool awaits_fields(const struct match *match)
{
	return match->line < match->shape->line_count;
}

static bool is_complete(const struct match *match)
{
	return match->shape->values && !awaits_fields(match);
}

/* Counts fields as taken, and moves to the next line after the last. */
static void advance(struct match *match, size_t count)
{
	match->field += count;
	if (match->field == awaited(match)->count) {
		match->line++;
		match->field = 0;
	}
}

/* Splits `text` into the next `count` fields. */
static bool match_fields(struct match *match, struct span text, size_t count)
{
	struct span *fields = match->piece->fields + match->field;
	size_t keys = awaited(match)->count;

	if (match->line + 1 == match->shape->line_count)
		keys -= match->shape->values;
	if (!fields_split(text, awaited(match)->kinds + match->field, count, fields))
		return false;
	for (size_t i = 0; i < count && match->field + i < keys; i++)
		ARRAY_PUSH(match->cursor->record.keys, fields[i]);
	advance(match, count);
	return true;
}

/*
 * A hex dump takes the place of a string, and breaks its line in two.
 *
 *   "     4242"
 *   "             0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f  0123456789abcdef"
 *   "         0: 63 61 66 c3 a9 00 00 00 00 00 00 00 00 00 00 00  caf............."
 *   "                3"
 */
static bool match_before_dump(struct match *match, struct span text)
{
	for (size_t string = awaited(match)->count - 1U; string > match->field; string--)
		if (awaited(match)->kinds[string] == FIELD_STRING &&
		    match_fields(match, text, string - match->field))
			return true;
	return false;
}

static bool match_dump(struct match *match)
{
	if (!awaits_fields(match) || awaited(match)->kinds[match->field] != FIELD_STRING)
		return false;
	advance(match, 1);
	return cursor_take_dump(match->cursor);
}

static bool match_text(struct match *match, const struct dtrace_line *line)
{
	struct cursor *cursor = match->cursor;
	const struct field_line *fields = awaited(match);
	struct span text = line->whole;
	size_t count;

	if (!awaits_fields(match))
		return false;
	count = fields->count - match->field;
	if (!memchr(fields->kinds + match->field, FIELD_STRING, count)) {
		cursor->at++;
	} else {
		text = cursor_take_string_lines(cursor, line,
		                                match->line + 1 < match->shape->line_count &&
		                                        fields[1].kinds[0] == FIELD_STRING);
		if (cursor_ahead(cursor, 0).kind == DTRACE_DUMP)
			return match_before_dump(match, text);
	}
	if (!match_fields(match, text, count))
		return false;
	/* Keys must not be a boundary. Most are right above frames, and so cannot be one. */
	return is_complete(match) ||
	       (!shape_is_free(match->shape) && cursor_ahead(cursor, 0).kind == DTRACE_FRAME) ||
	       !cursor_at_boundary(cursor);
}

/*
 * At the top of a file, words above a line that could be a key are a title.
 *
 *   "Tracing... Hit Ctrl-C to end."
 *   "app`lex"
 *   "app`lex+0x1c"
 */
static bool is_title(const struct match *match, const struct dtrace_line *line)
{
	struct dtrace_line next;

	if (!match->cursor->is_at_top || awaited(match)->kinds[0] != FIELD_FREE_KEY ||
	    line->kind == DTRACE_BANNER || !span_has(line->text, ' '))
		return false;
	next = cursor_ahead(match->cursor, 1);
	return next.kind == DTRACE_FRAME && !next.indent && !dtrace_has_offset(next.text);
}

/*
 * Where frames are indented no further than keys, only its place shows that a line is a key.
 *
 *   "3"
 *   "nginx"
 *   "app`lex+0x1c"
 *
 * A format's key has no offset. A frame that has one, below a blank line, has an empty key above
 * it.
 */
static bool match_leading_key(struct match *match, const struct dtrace_line *line)
{
	bool is_free = awaited(match)->kinds[0] == FIELD_FREE_KEY;
	bool could_be_leaf = is_free && match->cursor->follows_break;
	bool has_offset = dtrace_has_offset(line->text);

	if (!is_free && line->indent != STRING_INDENT)
		return true;
	match->piece->doubt =
		has_offset ? ALL_LINES : could_be_leaf && dtrace_is_symbol(line->text);
	if (!has_offset || !is_free)
		return match_text(match, line);
	if (!could_be_leaf)
		return false;
	ARRAY_PUSH(match->cursor->record.keys, span_head(line->text, 0));
	advance(match, 1);
	return true;
}

/*
 * A first stack starts with a symbol if its frames are hardly indented, or else a title above a key
 * would pass. A helper's frame is let through where one is expected: right below a key, or below
 * a blank line if there is no key.
 */
static bool match_stack(struct match *match, const struct dtrace_line *line, bool follows_blank)
{
	struct cursor *cursor = match->cursor;

	if (!match->shape->has_stack || match->field || cursor->record.stacks == RECORD_MOST_STACKS)
		return false;
	if (line->indent <= STRING_INDENT && !cursor->record.stacks &&
	    !dtrace_is_symbol(line->text) &&
	    !(cursor->layout->has_helpers && follows_blank == !match->line))
		return false;
	return cursor_take_stack(cursor);
}

static bool match_line(struct match *match, const struct dtrace_line *line, bool follows_blank)
{
	switch (line->kind) {
	case DTRACE_BLANK:
		/* Inside a line of fields, only a second hex dump has a blank line above it. */
		match->cursor->at++;
		return !match->field || cursor_ahead(match->cursor, 0).kind == DTRACE_DUMP;
	case DTRACE_FRAME:
		return match_stack(match, line, follows_blank);
	case DTRACE_DUMP:
		return match_dump(match);
	case DTRACE_TEXT:
		return match_text(match, line);
	default:
		return false;
	}
}

static bool is_same_row(const struct match *match, const struct dtrace_line *line)
{
	const struct field_line *row = &match->shape->lines[0];
	struct span fields[MOST_FIELDS];

	return line->kind == DTRACE_TEXT &&
	       fields_split(line->whole, row->kinds, row->count, fields);
}

/*
 * What looked like values were 64-bit keys if frames or a table hang from them. And an empty stack
 * leaves a blank line, which the rows of an aggregation without stacks do not have between them.
 *
 *   ""
 *   "  shop                                                              7"
 *   "  till                                                              8"
 */
static bool ends_here(struct match *match)
{
	struct cursor *cursor = match->cursor;
	const struct shape *shape = match->shape;
	bool is_bare = shape->has_stack && !cursor->record.stacks && shape->line_count == 1;
	struct dtrace_line next;

	if (is_bare && !cursor->follows_break)
		return false;
	if (shape->lines[shape->line_count - 1].kinds[0] == FIELD_FREE_VALUE)
		return true;
	next = cursor_ahead(cursor, 0);
	if (next.kind == DTRACE_HISTOGRAM)
		return false;
	if (dtrace_is_sure_frame(&next))
		return shape->leads && next.indent <= STRING_INDENT;
	return !(is_bare && shape->lines[0].count > shape->values && is_same_row(match, &next));
}

bool piece_match(struct cursor *cursor, struct dtrace_line line, struct piece *piece)
{
	struct match match = { cursor, piece, &cursor->layout->shape, 0, 0 };
	bool follows_blank = cursor->follows_break;

	piece->doubt = 0;
	if (is_title(&match, &line))
		return false;
	/* A printa() format starts printing on the line of its probe. */
	if (line.kind == DTRACE_BANNER && match.shape->leads)
		line.kind = DTRACE_TEXT;
	if (match.shape->leads && line.kind == DTRACE_FRAME) {
		if (!match_leading_key(&match, &line))
			return false;
		line = cursor_peek(cursor);
		follows_blank = false;
	}
	while (!is_complete(&match)) {
		if (line.kind == DTRACE_HISTOGRAM)
			return !awaits_fields(&match) &&
			       !cursor_take_histogram(cursor, &piece->histogram);
		if (!match_line(&match, &line, follows_blank))
			return false;
		follows_blank = line.kind == DTRACE_BLANK;
		if (!is_complete(&match))
			line = cursor_peek(cursor);
	}
	return ends_here(&match);
}
