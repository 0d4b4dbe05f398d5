/* The start of a file is read twice: once to learn its layout, and once for the weights. */
#include "formats/dtrace/dtrace.h"

#include "formats/dtrace/fast_path.h"
#include "formats/dtrace/piece.h"
#include "profile/frame.h"

/* The layout is sought in a head that doubles. A file with no stack in the largest has none. */
#define SMALLEST_HEAD (64 * KIB)
#define LARGEST_HEAD (RECORD_LIMIT / 4)

#define NOTE_DROPS                                                                                 \
	"records that DTrace dropped (the profile is incomplete; raise aggsize or bufsize)"
#define NOTE_OTHER_ROWS "rows of another aggregation skipped"
#define NOTE_TEXT "pieces of text between records skipped"

struct dtrace_file {
	bool is_settled;
	size_t head_size; /* the next to try */
	struct layout layout;
};

struct dtrace_state {
	struct cursor cursor;
	struct batch batch;
};

struct reading {
	struct parser *parser;
	const struct dtrace_options *options;
	struct cursor *cursor;
	struct batch *batch;
	size_t done; /* the lines before this need no second look */
};

/* Learns the layout from heads whose sizes do not depend on the chunks. Returns false if it needs
 * more. */
static bool settle(struct dtrace_file *file, struct cursor *cursor, const struct parser *parser)
{
	struct span text = parser->chunk.text;

	for (file->head_size = MAX(file->head_size, SMALLEST_HEAD); !file->is_settled;
	     file->head_size *= 2) {
		struct span head = span_head(text, file->head_size);
		bool is_cut = text.size > head.size, has_piece;
		const char *newline = span_find_last(head, '\n');

		if (!is_cut && parser->is_open)
			return false;
		head.size = newline ? (size_t)(newline + 1 - head.data) : 0;
		has_piece = layout_learn(&file->layout, cursor, head, is_cut);
		file->is_settled = file->layout.shape.has_stack || !is_cut ||
		                   (has_piece && file->head_size >= LARGEST_HEAD);
	}
	return true;
}

/* Returns false if reading is to stop. */
static bool bad(const struct reading *reading, size_t at, const char *cause)
{
	struct dtrace_line line = cursor_line(reading->cursor, at);

	return parser_bad(reading->parser, cursor_position(reading->cursor, at), "%s: '%s'", cause,
	                  EXCERPT(line.text));
}

static void note(const struct reading *reading, size_t at, const char *what, uint64_t count)
{
	parser_note(reading->parser, cursor_position(reading->cursor, at), what, count);
}

/* Marks the lines before `end` as done, and passes on what DTrace announced in them. */
static void finish_lines(struct reading *reading, size_t end)
{
	struct cursor *cursor = reading->cursor;

	for (size_t at = reading->done; cursor->passed_aside && at < end; at++) {
		struct dtrace_line line = cursor_line(cursor, at);

		if (line.kind != DTRACE_ASIDE)
			continue;
		if (dtrace_tells_of_failure(line.text))
			parser_skip_line(reading->parser, line.text, true);
		if (dtrace_drops(line.text))
			note(reading, at, NOTE_DROPS, dtrace_drops(line.text));
	}
	cursor->passed_aside = false;
	reading->done = end;
}

static void drop_leaf_offset(struct record *record, bool user_first)
{
	struct span *leaf =
		&record->frames.items[record->starts[user_first ? record->stacks - 1 : 0]];

	leaf += dtrace_is_annotation(*leaf) &&
	        leaf + 1 < record->frames.items + record->frames.count;
	*leaf = name_without_offset(*leaf);
}

/* A value that is narrower than its column, with no line break after it, has lost digits. */
static bool is_value_cut(const struct reading *reading)
{
	struct cursor *cursor = reading->cursor;
	const struct shape *shape = &cursor->layout->shape;
	struct dtrace_line line;
	struct span before, digits;

	if (!reading->parser->chunk.lacks_newline || cursor->at < cursor->ends.count ||
	    !reading->parser->chunk.is_last || !shape->values || shape_is_free(shape))
		return false;
	line = cursor_line(cursor, cursor->at - 1);
	digits = fields_last_word(line.whole);
	before = span_between(line.whole.data, digits.data);
	before = span_after(before, span_trim_end(before).size);
	return fields_blank_width(before) + digits.size < VALUE_WIDTH;
}

/* Returns what is wrong with the weight of a record, or NULL. */
static const char *find_weight(const struct reading *reading, const struct piece *piece,
                               weight *value)
{
	const struct shape *shape = &reading->cursor->layout->shape;
	uint64_t wanted = MAX(reading->options->value, 1);

	if (!reading->options->value && shape->values > 1)
		return "several numbers, which may be a key and a value; choose the weight with dtrace2folded --value N";
	if (wanted > MAX(shape->values, 1U))
		return "--value asks for a column that this record does not have";
	if (is_value_cut(reading))
		return "the input ends inside a value";
	*value = piece->histogram;
	if (shape->values) {
		size_t keys = shape->lines[shape->line_count - 1].count - shape->values;

		if (!weight_parse(piece->fields[keys + wanted - 1], value))
			return "the value is no number";
	}
	return weight_fits(*value) ? NULL : "the value overflows a 64-bit integer";
}

static bool add_record(const struct reading *reading, const struct piece *piece)
{
	struct record *record = &reading->cursor->record;
	weight value = 0;
	const char *cause = find_weight(reading, piece, &value);

	if (cause)
		return bad(reading, reading->cursor->at - 1, cause);
	if (reading->options->offsets && record->stacks)
		drop_leaf_offset(record, reading->options->user_first);
	batch_add_record(reading->batch, &reading->parser->sink, record,
	                 reading->options->user_first, value);
	return true;
}

/* Returns false if reading is to stop. */
static bool use_piece(const struct reading *reading, const struct piece *piece)
{
	struct cursor *cursor = reading->cursor;

	/* Only a file with no shape has no record. A banner counts if the probe printed something.
	 */
	if (!cursor->layout->has_shape && piece->kind != PIECE_FAULT) {
		struct span text = cursor_line(cursor, piece->first).text;

		if (text.size)
			parser_skip_line(reading->parser, text, false);
	}
	switch (piece->kind) {
	case PIECE_RECORD:
		return add_record(reading, piece);
	case PIECE_OTHER:
		if (piece->shape.has_stack && !cursor->layout->shape.has_stack)
			return bad(reading, piece->first,
			           "the first stack comes after the limit of 16 MiB of other text; "
			           "split the file");
		if (piece->shape.has_stack)
			return bad(
				reading, piece->first,
				"a second aggregation of stacks, in another layout; print each to a file of its own");
		note(reading, piece->first, NOTE_OTHER_ROWS, 1);
		return true;
	case PIECE_TEXT:
		if (!cursor->is_at_top)
			note(reading, piece->first, NOTE_TEXT, 1);
		return true;
	case PIECE_FAULT:
		return bad(reading, piece->fault_line, piece->cause);
	default:
		return true;
	}
}

static void read_fast_records(struct reading *reading)
{
	size_t start = reading->cursor->at;

	if (reading->options->value <= 1 && !reading->options->user_first)
		fast_take_records(reading->cursor, reading->batch, &reading->parser->sink);
	if (reading->cursor->at > start)
		reading->done = reading->cursor->at;
}

/* Reads a piece. Returns false at the end, after an error, or if the piece goes on in the next
 * chunk. */
static bool read_piece(struct reading *reading)
{
	struct cursor *cursor = reading->cursor;
	bool is_open = reading->parser->is_open;
	struct piece piece;

	piece_read(cursor, &piece);
	if (piece.kind == PIECE_FAULT && reading->parser->job.lenient)
		piece_skip_fault(cursor, &piece);
	if (piece.kind == PIECE_END && !(is_open && cursor->follows_break))
		finish_lines(reading, cursor->at);
	if (piece.kind == PIECE_END || (is_open && cursor->passed_end) ||
	    !use_piece(reading, &piece))
		return false;
	/* The last break is read again with the next chunk, whose first record may need it. */
	finish_lines(reading, cursor->at - cursor->follows_break);
	return true;
}

static size_t parse_dtrace(struct parser *parser)
{
	struct dtrace_file *file = parser->file_state;
	struct dtrace_state *state = parser->state;
	struct reading reading = { parser, parser->options, &state->cursor, &state->batch, 0 };
	struct cursor *cursor = reading.cursor;

	if (!file->is_settled && !settle(file, cursor, parser))
		return 0;
	cursor_start(cursor, &file->layout, parser->chunk.text);
	cursor->is_at_top = parser->chunk.is_first;
	cursor->keeps_offsets = reading.options->offsets;
	do
		read_fast_records(&reading);
	while (read_piece(&reading));
	batch_flush(reading.batch, &parser->sink);
	return (size_t)(cursor_position(cursor, reading.done) - parser->chunk.text.data);
}

static size_t cut_dtrace(const void *file_state, struct span text)
{
	const struct dtrace_file *file = file_state;

	return file->is_settled ? layout_cut(&file->layout, text) : 0;
}

static void release_dtrace(void *context)
{
	struct dtrace_state *state = context;

	cursor_release(&state->cursor);
	batch_release(&state->batch);
}

static const struct chunked_format dtrace_chunks = {
	.state_size = sizeof(struct dtrace_state),
	.file_state_size = sizeof(struct dtrace_file),
	.cut = cut_dtrace,
	.parse = parse_dtrace,
	.release_state = release_dtrace,
};

const struct format dtrace_format = {
	.probe = &dtrace_probe,
	.defaults = &(const struct dtrace_options){ 0 },
	.chunked = &dtrace_chunks,
};
