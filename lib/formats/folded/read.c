#include <inttypes.h>

#include "formats/folded/folded.h"
#include "formats/folded/stacks.h"
#include "read/source.h"

/* This many stacks in strict order are no accident. */
#define SURELY_SORTED 8

/* A unit line. */
struct mark {
	uint64_t line; /* 0 for none */
	struct unit unit;
	bool is_diff;
};

struct folded_file {
	struct unit first_unit;  /* as far as the first chunk tells */
	struct mark mark, clash; /* the first unit line, and the first that differs from it */
	atomic_uint_least64_t
		one_column_line; /* the first stack that has only one number; 0 for none */

	/* Only for `refuses_sorted`, under which one worker reads the file. */
	bool is_unsorted;
	uint64_t sorted_stacks;
	struct buffer last_stack;
};

/* Guards the writing of any file's state, which few lines need. */
static pthread_mutex_t file_mutex = PTHREAD_MUTEX_INITIALIZER;

/* Stands in for a missing stack, with the slack that scanning needs. */
static const char empty_name[sizeof EMPTY_STACK_NAME + SCAN_SLACK] = EMPTY_STACK_NAME;
static const struct span empty_stack = { empty_name, sizeof EMPTY_STACK_NAME - 1 };

static bool marks_differ(const struct mark *a, const struct mark *b)
{
	return a->is_diff != b->is_diff || !unit_equal(&a->unit, &b->unit);
}

/* Chunks are parsed in any order, so this keeps whichever marks come first. */
static void note_mark(struct folded_file *file, const struct mark *mark)
{
	bool is_first = !file->mark.line || mark->line < file->mark.line;

	if (file->mark.line && marks_differ(mark, &file->mark) &&
	    (is_first || !file->clash.line || mark->line < file->clash.line))
		file->clash = is_first ? file->mark : *mark;
	if (is_first)
		file->mark = *mark;
}

static void read_unit_line(struct parser *parser, const struct folded_line *line)
{
	const struct folded_options *options = parser->options;
	struct mark mark = { .line = chunk_line(&parser->chunk, line->stack.data),
		             .is_diff = line->value == 2 };

	if (mark.is_diff && !options->takes_diffs) {
		error_format(
			&parser->error,
			"this is a diff, with two columns; folded2svg draws it, and folded-diff --delta writes one column");
		parser_fail(parser, mark.line);
	} else if (unit_parse(line->stack, &mark.unit)) {
		pthread_mutex_lock(&file_mutex);
		note_mark(parser->file_state, &mark);
		pthread_mutex_unlock(&file_mutex);
	}
}

static void note_one_column(struct parser *parser, const char *at)
{
	struct folded_file *file = parser->file_state;
	uint64_t line = chunk_line(&parser->chunk, at);

	pthread_mutex_lock(&file_mutex);
	if (!file->one_column_line || line < file->one_column_line)
		file->one_column_line = line;
	pthread_mutex_unlock(&file_mutex);
}

/* What is known about the lines of a chunk, which saves looking at each. */
struct known {
	bool has_one_column; /* an earlier line of the file has only one number */
	bool may_have_returns;
};

static ALWAYS_INLINE bool take_stack(struct parser *parser, struct span text,
                                     struct folded_line *line, struct known *known)
{
	enum folded_line_kind kind = folded_parse_line(text, line, &parser->error);

	if (kind == FOLDED_STACK && !weight_fits(line->value)) {
		error_format(&parser->error,
		             "the weight overflows a 64-bit integer; use a coarser unit");
		kind = FOLDED_BAD;
	} else if (kind == FOLDED_STACK && known->may_have_returns && span_has(line->stack, '\r')) {
		error_format(&parser->error, LONE_CR_ADVICE);
		kind = FOLDED_BAD;
	}
	if (kind == FOLDED_BAD)
		parser->failed = !parser_bad_at_line(parser, chunk_line(&parser->chunk, text.data));
	if (kind == FOLDED_UNIT)
		read_unit_line(parser, line);
	if (kind != FOLDED_STACK)
		return false;
	if (!known->has_one_column &&
	    (known->has_one_column = !folded_has_two_columns(line->stack)))
		note_one_column(parser, text.data);
	if (!line->stack.size)
		line->stack = empty_stack;
	return true;
}

bool folded_take_stack(struct parser *parser, struct span text, struct folded_line *line)
{
	const struct folded_file *file = parser->file_state;
	struct known known = { file->one_column_line != 0, true };

	return take_stack(parser, text, line, &known);
}

const struct unit *folded_first_unit(const struct parser *parser)
{
	const struct folded_file *file = parser->file_state;

	return &file->first_unit;
}

static void start_folded(struct parser *parser)
{
	struct folded_file *file = parser->file_state;

	if (!span_has(parser->chunk.text, '#'))
		return;
	for (struct span rest = parser->chunk.text; rest.size;) {
		struct span text = span_take_line(&rest);
		struct folded_line line;

		if (span_has(span_head(span_trim_start(text), UTF8_BOM.size + 1), '#') &&
		    folded_parse_line(text, &line, &parser->error) == FOLDED_UNIT &&
		    unit_parse(line.stack, &file->first_unit))
			return;
	}
}

static void follow_order(struct folded_file *file, struct span stack)
{
	file->is_unsorted =
		file->sorted_stacks++ && span_compare(buffer_span(&file->last_stack), stack) >= 0;
	buffer_set(&file->last_stack, stack);
}

static size_t parse_folded(struct parser *parser)
{
	const struct folded_options *options = parser->options;
	struct folded_file *file = parser->file_state;
	struct stack_reader *reader = parser->state;
	struct span rest = parser->chunk.text;
	uint64_t one_column_line = file->one_column_line;
	struct known known = { one_column_line && one_column_line < parser->chunk.first_line,
		               span_has(rest, '\r') };

	if (unit_is_known(&file->first_unit))
		parser_select(parser, rest.data, SPAN(""), &file->first_unit);
	reader->is_out_of_order |= parser->job.files.count > 1;
	parser_has_lines(parser);
	stack_reader_start(reader, &parser->sink);
	while (rest.size && !parser->failed) {
		/* The bytes that match the last stack hold no line end, and need no second look. */
		size_t matched = stack_reader_match(reader, rest);
		const char *start = rest.data;
		struct folded_line line;
		struct span text;

		rest = span_after(rest, matched);
		text = span_between(start, span_end(span_take_line(&rest)));
		if (!take_stack(parser, text, &line, &known))
			continue;
		matched = line.stack.data == start ? MIN(matched, line.stack.size)
		                                   : stack_reader_match(reader, line.stack);
		if (UNLIKELY(options->refuses_sorted) && !file->is_unsorted)
			follow_order(file, line.stack);
		/* Until all is read, what may be a diff's first column is part of the leaf's name.
		 */
		stack_reader_add(reader, line.stack, matched, line.value,
		                 options->takes_diffs && !known.has_one_column);
	}
	stack_reader_finish(reader);
	return parser->chunk.text.size;
}

static size_t cut_folded(const void *file_state, struct span text)
{
	(void)file_state;
	return text.size;
}

static const char *diff_or_not(const struct mark *mark)
{
	return mark->is_diff ? " as a diff" : "";
}

static void finish_marked(struct parser *parser, const struct folded_file *file)
{
	if (file->clash.line) {
		error_format(&parser->error,
		             "this line says %s%s, but line %" PRIu64
		             " says %s%s; give the profiles as separate files, not joined",
		             UNIT_TEXT(&file->clash.unit), diff_or_not(&file->clash),
		             file->mark.line, UNIT_TEXT(&file->mark.unit),
		             diff_or_not(&file->mark));
		parser_fail(parser, file->clash.line);
	} else if (file->mark.is_diff && file->one_column_line) {
		error_format(&parser->error,
		             "this stack has one weight, but line %" PRIu64
		             " says that there are two",
		             file->mark.line);
		parser_fail(parser, file->one_column_line);
	}
	parser_declare(parser, &file->mark.unit, file->mark.is_diff ? TWO_COLUMNS : ONE_COLUMN);
}

static void finish_folded(struct parser *parser)
{
	const struct folded_options *options = parser->options;
	const struct folded_file *file = parser->file_state;

	if (!file->is_unsorted && file->sorted_stacks >= SURELY_SORTED) {
		error_format(
			&parser->error,
			"its stacks are sorted by name, not by time; convert the recording with --timeline, or give it directly");
		parser_fail(parser, 0);
		return;
	}
	if (file->mark.line)
		finish_marked(parser, file);
	else if (file->one_column_line || !parser->source->has_records)
		return;
	else if (options->unmarked == UNMARKED_IS_DIFF)
		parser_declare(parser, NULL, LOOKS_LIKE_TWO);
	else if (options->unmarked == UNMARKED_GETS_NOTE)
		job_warn(
			&parser->job, parser_position(parser, 0),
			"every line ends in two numbers, like folded-diff output; only the last is taken as the weight");
}

static void release_folded(void *state)
{
	stack_reader_release(state);
}

static void release_file(void *state)
{
	struct folded_file *file = state;

	buffer_release(&file->last_stack);
}

static void split_columns(struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);
		struct span name = profile_name(profile, stack->frames[stack->depth - 1]);

		if (!folded_take_number(&name, &stack->before))
			continue;
		/* The stack ended in `;`. */
		if (!name.size && stack->depth > 1)
			stack->depth--;
		else
			stack->frames[stack->depth - 1] = interner_add(&profile->names, name);
	}
}

static const struct chunked_format folded_chunks = {
	.state_size = sizeof(struct stack_reader),
	.file_state_size = sizeof(struct folded_file),
	.start_file = start_folded,
	.cut = cut_folded,
	.parse = parse_folded,
	.finish_file = finish_folded,
	.release_state = release_folded,
	.release_file_state = release_file,
	.split_columns = split_columns,
};

const struct format folded_format = {
	.probe = &folded_probe,
	.defaults = &(const struct folded_options){ 0 },
	.chunked = &folded_chunks,
	.knows = KNOWS_ORDER | KNOWS_LINE,
};
