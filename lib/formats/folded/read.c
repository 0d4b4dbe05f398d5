#include "base/scan.h"
#include "formats/folded/folded.h"
#include "read/reader.h"

/* The last stack read, which usually starts as the next one does. */
struct folded_state {
	struct span stack;
	struct frames frames; /* a label first, if there is one */
	ARRAY(uint32_t) ends; /* where each frame but the last has its `;` */
	struct spans names;   /* of the frames that are new */
	struct lines lines;
};

struct folded_file {
	atomic_bool has_stacks, has_one_column;
};

/* Stands in for a missing stack, with the slack that scanning needs. */
static const char empty_name[sizeof EMPTY_STACK_NAME + SCAN_SLACK] = EMPTY_STACK_NAME;
static const struct span empty_stack = { empty_name, sizeof EMPTY_STACK_NAME - 1 };

static bool is_not_blank(char c)
{
	return !is_blank(c);
}

static struct span last_field(struct span text)
{
	return span_after(text, text.size - span_trailing(text, is_not_blank));
}

/* Takes a last field that is a number, and the blanks before it, off `text`. */
static bool take_number(struct span *text, weight *value)
{
	/* No number is this long, and the limit saves a walk back over a whole stack. */
	struct span field = last_field(span_after(*text, text->size - MIN(text->size, KIB)));

	if (field.size == KIB || !weight_parse(field, value))
		return false;
	*text = span_trim_end(span_between(text->data, field.data));
	return true;
}

static bool is_in_grouped_number(char c)
{
	return is_digit(c) || c == ',' || c == '.' || c == '\'' || c == '_' || c == '-';
}

static void explain_line(struct span text, struct error *error)
{
	struct span field = last_field(text), rest = text;

	if (span_has(text, '\0'))
		error_format(error, "this is binary data or UTF-16, not folded text");
	else if (span_has(text, '\r'))
		error_format(error, LONE_CR_ADVICE);
	else if (span_all(span_take_word(&rest), is_digit) && span_has(rest, ';'))
		error_format(
			error,
			"the weight comes first, as perf report -g folded prints it; use perf script | perf2folded");
	else if (span_all(field, is_in_grouped_number) && is_digit(span_last(field)))
		error_format(
			error,
			"the weight '%s' is not a plain number; use . for decimals, and no comma or other separator",
			EXCERPT(field));
	else
		error_format(
			error,
			"no weight at the end of '%s'; write 'frame;frame WEIGHT', or '# ' before a comment",
			EXCERPT(text));
}

enum folded_line_kind folded_parse_line(struct span text, struct folded_line *line,
                                        struct error *error)
{
	text = span_trim(text);
	/* Files joined by cat have their marks in the middle. */
	while (UNLIKELY(span_skip(&text, UTF8_BOM)))
		text = span_trim_start(text);
	if (!text.size)
		return FOLDED_NOTHING;
	line->stack = text;
	if (text.data[0] == '#' && (text.size == 1 || is_blank(text.data[1]))) {
		if (!span_has(text, '\r'))
			return FOLDED_NOTHING;
	} else if (take_number(&line->stack, &line->value)) {
		return FOLDED_STACK;
	}
	explain_line(text, error);
	return FOLDED_BAD;
}

bool folded_check_weight(const struct folded_line *line, struct error *error)
{
	return weight_fits(line->value) ||
	       FAIL(error, "the weight overflows a 64-bit integer; use a coarser unit");
}

/* As profile_frames(), but any byte is kept, and a lone CR is an error. */
static bool name_frames(struct profile *profile, struct spans names, uint32_t *frames,
                        struct error *error)
{
	interner_find_all(&profile->names, names.items, names.count, frames);
	for (size_t i = 0; i < names.count; i++) {
		if (frames[i] != NO_ID)
			continue;
		if (span_has(names.items[i], '\r'))
			return FAIL(error, LONE_CR_ADVICE);
		frames[i] = interner_add(&profile->names, span_trim(names.items[i]));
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

bool folded_has_two_columns(struct span stack, weight *before)
{
	return take_number(&stack, before) && stack.size && weight_fits(*before);
}

static size_t parse_folded(struct parser *parser)
{
	static const struct folded_options defaults;
	const struct folded_options *options = parser->options ? parser->options : &defaults;
	struct folded_state *state = parser->state;
	struct folded_file *file = parser->file_state;
	struct error *error = &parser->error;
	bool has_one_column = file->has_one_column, has_stacks = false;
	struct span text;

	state->stack = span_head(empty_stack, 0);
	state->frames.count = 0;
	if (options->label_files)
		ARRAY_PUSH(
			state->frames,
			profile_frame(parser->profile,
		                      span_of(job_position(&parser->job, parser->file, 0).name)));
	for (lines_start(&state->lines, parser->chunk.text); lines_next(&state->lines, &text);) {
		struct folded_line line;
		enum folded_line_kind kind = folded_parse_line(text, &line, error);
		weight before = 0;

		if (kind == FOLDED_NOTHING)
			continue;
		if (kind == FOLDED_BAD || !folded_check_weight(&line, error) ||
		    !read_frames(state, parser->profile, options->label_files,
		                 line.stack.size ? line.stack : empty_stack, error)) {
			if (parser_bad_at_line(parser, chunk_line(&parser->chunk, text.data)))
				continue;
			break;
		}
		has_stacks = true;
		has_one_column = has_one_column || !folded_has_two_columns(line.stack, &before);
		profile_add_columns(parser->profile, state->frames.items, state->frames.count,
		                    options->has_one_column ? before : 0, line.value);
	}
	if (has_stacks)
		file->has_stacks = true;
	if (has_one_column)
		file->has_one_column = true;
	return parser->chunk.text.size;
}

static size_t cut_folded(const void *file_state, struct span text)
{
	(void)file_state;
	return text.size;
}

static void finish_folded(struct parser *parser)
{
	const struct folded_options *options = parser->options;
	const struct folded_file *file = parser->file_state;

	if (file->has_one_column && options && options->has_one_column)
		*options->has_one_column = true;
	else if (file->has_stacks && !file->has_one_column && !(options && options->has_one_column))
		job_warn(&parser->job, job_position(&parser->job, parser->file, 0), DIFF_WARNING);
}

static void release_folded(void *context)
{
	struct folded_state *state = context;

	ARRAY_RELEASE(state->frames);
	ARRAY_RELEASE(state->ends);
	ARRAY_RELEASE(state->names);
}

const struct text_format folded_format = {
	.kind = FORMAT_FOLDED,
	.state_size = sizeof(struct folded_state),
	.file_state_size = sizeof(struct folded_file),
	.cut = cut_folded,
	.parse = parse_folded,
	.finish_file = finish_folded,
	.release_state = release_folded,
};

/* Until all is read, a first column is both counted in `before` and left in the leaf's name. */
static void split_columns(struct profile *profile, bool has_one_column)
{
	profile->compares = !has_one_column && profile->stacks.count;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);
		uint32_t *leaf = &stack->frames[stack->depth - 1];
		struct span name = profile_name(profile, *leaf);
		weight before;

		if (has_one_column)
			stack->before = 0;
		else if (take_number(&name, &before))
			*leaf = interner_add(&profile->names, name);
	}
}

bool folded_read_columns(const struct job *job, struct profile *profile, struct error *error)
{
	atomic_bool has_one_column = false;
	struct folded_options options = { .has_one_column = &has_one_column };
	struct read_plan plan = { .format = &folded_format, .options = &options };

	if (!read_text(job, &plan, profile, error))
		return false;
	split_columns(profile, has_one_column);
	return true;
}
