#include <inttypes.h>

#include "base/scan.h"
#include "formats/folded/folded.h"
#include "read/source.h"

/* The last stack read, which usually starts as the next one does. */
struct folded_state {
	struct span stack;
	struct frames frames; /* a label first, if there is one */
	ARRAY(uint32_t) ends; /* where each frame but the last has its `;` */
	struct spans names;   /* of the frames that are new */
	struct lines lines;
};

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
};

/* Guards the writing of any file's state, which few lines need. */
static pthread_mutex_t file_mutex = PTHREAD_MUTEX_INITIALIZER;

/* Stands in for a missing stack, with the slack that scanning needs. */
static const char empty_name[sizeof EMPTY_STACK_NAME + SCAN_SLACK] = EMPTY_STACK_NAME;
static const struct span empty_stack = { empty_name, sizeof EMPTY_STACK_NAME - 1 };

/* As profile_frames(), but any byte is kept, and a lone CR is an error. */
static bool name_frames(struct profile *profile, struct spans names, uint32_t *frames,
                        struct error *error)
{
	interner_find_all(&profile->names, names.items, names.count, frames);
	for (size_t i = 0; i < names.count; i++) {
		if (frames[i] != NO_ID)
			continue;
		if (!folded_tidy_frame(&names.items[i], error))
			return false;
		frames[i] = interner_add(&profile->names, names.items[i]);
	}
	return true;
}

/* Sets the state's frames, after `labels` of them, to those of `stack`. */
static bool read_frames(struct folded_state *state, struct profile *profile, size_t labels,
                        struct span stack, struct error *error)
{
	size_t same = scan.common_prefix(stack.data, state->stack.data,
	                                 MIN(stack.size, state->stack.size));
	size_t kept = 0, start, found;
	uint32_t *ends;

	/* A count, where a search would end in a branch that cannot be predicted. */
	for (size_t i = 0; i < state->ends.count; i++)
		kept += state->ends.items[i] < same;
	start = kept ? state->ends.items[kept - 1] + 1 : 0;
	state->ends.count = kept;
	ARRAY_RESERVE(state->ends, stack.size - start + SCAN_SLACK);
	ends = state->ends.items + kept;
	found = scan.find_all(span_after(stack, start), ';', ends);
	ends[found] = (uint32_t)(stack.size - start);
	state->ends.count += found;

	state->names.count = 0;
	ARRAY_RESERVE(state->names, found + 1);
	state->names.count = found + 1;
	for (size_t i = 0, from = start; i <= found; from = ends[i++] + 1) {
		ends[i] += (uint32_t)start;
		state->names.items[i] = (struct span){ stack.data + from, ends[i] - from };
	}
	state->frames.count = labels + kept;
	ARRAY_RESERVE(state->frames, found + 1);
	state->stack = span_head(empty_stack, 0);
	if (!name_frames(profile, state->names, state->frames.items + state->frames.count, error))
		return false;
	state->frames.count += found + 1;
	state->stack = stack;
	return true;
}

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

/* `*has_one_column` says that an earlier line of the file is known to have only one number. */
static ALWAYS_INLINE bool take_stack(struct parser *parser, struct span text,
                                     struct folded_line *line, bool *has_one_column, weight *before)
{
	enum folded_line_kind kind = folded_parse_line(text, line, &parser->error);

	if (kind == FOLDED_STACK && !weight_fits(line->value)) {
		error_format(&parser->error,
		             "the weight overflows a 64-bit integer; use a coarser unit");
		kind = FOLDED_BAD;
	}
	if (kind == FOLDED_BAD)
		parser->failed = !parser_bad_at_line(parser, chunk_line(&parser->chunk, text.data));
	if (kind == FOLDED_UNIT)
		read_unit_line(parser, line);
	if (kind != FOLDED_STACK)
		return false;
	if (!*has_one_column && (*has_one_column = !folded_has_two_columns(line->stack, before)))
		note_one_column(parser, text.data);
	if (!line->stack.size)
		line->stack = empty_stack;
	return true;
}

bool folded_take_stack(struct parser *parser, struct span text, struct folded_line *line)
{
	const struct folded_file *file = parser->file_state;
	bool has_one_column = file->one_column_line != 0;
	weight before;

	return take_stack(parser, text, line, &has_one_column, &before);
}

const struct unit *folded_first_unit(const struct parser *parser)
{
	const struct folded_file *file = parser->file_state;

	return &file->first_unit;
}

static void start_folded(struct parser *parser)
{
	struct folded_file *file = parser->file_state;

	for (struct span rest = parser->chunk.text; rest.size;) {
		struct span text = span_take_line(&rest);
		struct folded_line line;

		if (span_has(span_head(span_trim_start(text), UTF8_BOM.size + 1), '#') &&
		    folded_parse_line(text, &line, &parser->error) == FOLDED_UNIT &&
		    unit_parse(line.stack, &file->first_unit))
			return;
	}
}

static size_t parse_folded(struct parser *parser)
{
	const struct folded_options *options = parser->options;
	struct folded_state *state = parser->state;
	const struct folded_file *file = parser->file_state;
	uint64_t known = file->one_column_line;
	bool has_one_column = known && known < parser->chunk.first_line;
	struct span text;

	if (unit_is_known(&file->first_unit))
		parser_select(parser, parser->chunk.text.data, SPAN(""), &file->first_unit);
	state->stack = span_head(empty_stack, 0);
	state->frames.count = 0;
	if (options->label_files)
		ARRAY_PUSH(state->frames, profile_frame(parser->profile,
		                                        span_of(parser_position(parser, 0).name)));
	lines_start(&state->lines, parser->chunk.text);
	while (!parser->failed && lines_next(&state->lines, &text)) {
		struct folded_line line;
		weight before = 0;

		if (!take_stack(parser, text, &line, &has_one_column, &before))
			continue;
		if (read_frames(state, parser->profile, options->label_files, line.stack,
		                &parser->error))
			profile_add_columns(parser->profile, state->frames.items,
			                    state->frames.count, options->takes_diffs ? before : 0,
			                    line.value);
		else if (!parser_bad_at_line(parser, chunk_line(&parser->chunk, text.data)))
			break;
	}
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

	if (file->mark.line)
		finish_marked(parser, file);
	else if (file->one_column_line || !parser->source->has_records || options->never_guesses)
		return;
	else if (options->takes_diffs)
		parser_declare(parser, NULL, LOOKS_LIKE_TWO);
	else
		job_warn(
			&parser->job, parser_position(parser, 0),
			"every line ends in two numbers, like folded-diff output; only the last is taken as the weight");
}

static void release_folded(void *context)
{
	struct folded_state *state = context;

	ARRAY_RELEASE(state->frames);
	ARRAY_RELEASE(state->ends);
	ARRAY_RELEASE(state->names);
}

static const struct text_format folded_lines = {
	.state_size = sizeof(struct folded_state),
	.file_state_size = sizeof(struct folded_file),
	.start_file = start_folded,
	.cut = cut_folded,
	.parse = parse_folded,
	.finish_file = finish_folded,
	.release_state = release_folded,
};

const struct format folded_format = { .probe = &folded_probe,
	                              .defaults = &(const struct folded_options){ 0 },
	                              .lines = &folded_lines };

/* Until all is read, a first column is both counted in `before` and left in the leaf's name. */
void folded_split_columns(struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);
		struct span name;
		weight before;

		if (!profile->compares) {
			stack->before = 0;
			continue;
		}
		name = profile_name(profile, stack->frames[stack->depth - 1]);
		if (folded_take_number(&name, &before))
			stack->frames[stack->depth - 1] = interner_add(&profile->names, name);
	}
}
