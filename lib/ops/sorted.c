#include "ops/sorted.h"

#include "formats/folded/folded.h"
#include "io/temporary.h"
#include "profile/order.h"

#define READ_STEP (64 * KIB)

struct cursor {
	const struct run *run;
	struct chunker chunker;
	struct chunk chunk;
	struct buffer room;
	struct span unread, text; /* the rest of the chunk, and the current line */
	struct folded_line line;
	struct buffer label, tidied;
	bool has_stacks, has_one_column;
};

struct merger {
	const struct sorted_merge *merge;
	struct cursor *cursors;
	ARRAY(struct cursor *) heap;
	struct buffer stack; /* the one being summed */
	weight sum;
	struct error *error;
};

static bool is_ours(const struct cursor *cursor)
{
	return cursor->run->file == SIZE_MAX;
}

/* Reports the cause in `error`. What has gone out cannot be recalled, so only lines are skipped. */
static bool skip(const struct merger *merger, const struct cursor *cursor, uint64_t line,
                 bool may_skip)
{
	struct job job = *merger->merge->job;

	if (is_ours(cursor))
		return FAIL_IN(merger->error, "cannot read back a temporary file in %s",
		               temporary_directory());
	job.lenient &= may_skip;
	return job_skip(&job, job_position(&job, cursor->run->file, line), merger->error);
}

static bool has_blank_edge(struct span stack)
{
	for (struct span rest = stack; rest.size;) {
		struct span frame = span_take_until(&rest, ';');

		if (span_trim(frame).size < frame.size)
			return true;
	}
	return false;
}

/* Spells the stack as the profile's reader would have it. False if it has a lone CR. */
static bool tidy_stack(struct cursor *cursor, struct error *error)
{
	struct span stack = cursor->line.stack.size ? cursor->line.stack : SPAN(EMPTY_STACK_NAME);

	if (span_has(stack, '\r'))
		return FAIL(error, LONE_CR_ADVICE);
	cursor->line.stack = stack;
	if (!cursor->label.size &&
	    !((span_has(stack, ' ') || span_has(stack, '\t')) && has_blank_edge(stack)))
		return true;
	buffer_set(&cursor->tidied, buffer_span(&cursor->label));
	for (const char *end = span_end(stack);; buffer_add_char(&cursor->tidied, ';')) {
		struct span frame = span_take_until(&stack, ';');

		buffer_add(&cursor->tidied, span_trim(frame));
		if (span_end(frame) == end)
			break;
	}
	cursor->line.stack = buffer_span(&cursor->tidied);
	return true;
}

static enum folded_line_kind read_line(struct cursor *cursor, struct error *error)
{
	enum folded_line_kind kind;
	struct span stack;
	weight before;

	cursor->text = span_take_line(&cursor->unread);
	kind = folded_parse_line(cursor->text, &cursor->line, error);
	if (kind != FOLDED_STACK || is_ours(cursor))
		return kind;
	stack = cursor->line.stack;
	if (!folded_check_weight(&cursor->line, error) || !tidy_stack(cursor, error))
		return FOLDED_BAD;
	cursor->has_stacks = true;
	cursor->has_one_column = cursor->has_one_column || !folded_has_two_columns(stack, &before);
	return kind;
}

/* Moves to the next stack, and says in `*found` whether there is one. */
static bool advance(const struct merger *merger, struct cursor *cursor, bool *found)
{
	for (*found = false; cursor->unread.size || !cursor->chunk.is_last;) {
		enum folded_line_kind kind;

		if (!cursor->unread.size) {
			if (!chunker_fill(&cursor->chunker, &cursor->room, &cursor->chunk,
			                  merger->error))
				return skip(merger, cursor, cursor->chunk.first_line, false);
			chunker_consume(&cursor->chunker, &cursor->chunk, cursor->chunk.text.size);
			cursor->unread = cursor->chunk.text;
			continue;
		}
		kind = read_line(cursor, merger->error);
		if ((*found = kind == FOLDED_STACK))
			return true;
		if (kind == FOLDED_BAD &&
		    !skip(merger, cursor, chunk_line(&cursor->chunk, cursor->text.data), true))
			return false;
	}
	if (cursor->has_stacks && !cursor->has_one_column)
		job_warn(merger->merge->job, job_position(merger->merge->job, cursor->run->file, 0),
		         DIFF_WARNING);
	return true;
}

static void set_label(struct cursor *cursor, const char *path)
{
	struct profile scratch = { 0 };
	uint32_t root = profile_safe_root(&scratch, profile_frame(&scratch, span_of(path)), false);

	buffer_add(&cursor->label, profile_name(&scratch, root));
	buffer_add_char(&cursor->label, ';');
	profile_release(&scratch);
}

static bool open_cursor(struct merger *merger, struct cursor *cursor, const struct run *run)
{
	const struct job *job = merger->merge->job;
	struct input **input = &cursor->chunker.input;
	uint64_t line;
	bool found;

	*cursor = (struct cursor){ .run = run, .chunker.step = READ_STEP, .unread = SPAN("") };
	if (is_ours(cursor)) {
		*input = input_open_part(run->fd, run->offset, run->size);
	} else {
		*input = sniff_open(&job->files.paths[run->file], FORMAT_FOLDED, &line,
		                    merger->error);
		if (!*input || (job->lenient && !input_verify(*input, merger->error)))
			return job_skip_file(job, run->file, line, merger->error);
		if (merger->merge->label_files)
			set_label(cursor, job_position(job, run->file, 0).name);
	}
	if (!advance(merger, cursor, &found))
		return false;
	if (found)
		ARRAY_PUSH(merger->heap, cursor);
	return true;
}

static bool comes_before(const struct cursor *a, const struct cursor *b)
{
	return span_compare(a->line.stack, b->line.stack) < 0;
}

static void sift_down(struct merger *merger, size_t at)
{
	struct cursor **heap = merger->heap.items, *moving = heap[at];

	for (size_t child = 2 * at + 1; child < merger->heap.count;
	     at = child, child = 2 * at + 1) {
		child += child + 1 < merger->heap.count &&
		         comes_before(heap[child + 1], heap[child]);
		if (!comes_before(heap[child], moving))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

static bool write_sum(struct merger *merger, struct output *output)
{
	struct span stack = buffer_span(&merger->stack);

	if (merger->merge->denominator)
		merger->sum = weight_scale(merger->sum, merger->merge->numerator,
		                           merger->merge->denominator, ROUND_NEAREST);
	if (merger->merge->is_final && !weight_fits(merger->sum))
		return FAIL(merger->error, "the weight of '%s' " SUM_TOO_LARGE, EXCERPT(stack));
	if (!merger->sum || !output)
		return true;
	buffer_add(&output->pending, stack);
	buffer_add_char(&output->pending, ' ');
	buffer_add_weight(&output->pending, merger->sum);
	buffer_add_char(&output->pending, '\n');
	return output_drain(output) || output_check(output, merger->error);
}

static bool take_least(struct merger *merger, struct output *output)
{
	struct cursor *least = merger->heap.items[0];
	int order = span_compare(least->line.stack, buffer_span(&merger->stack));
	bool found;

	if (order < 0) {
		error_format(
			merger->error,
			"'%s' is out of order; sort the input with folded-merge, or leave out --sorted",
			EXCERPT(least->line.stack));
		return skip(merger, least, chunk_line(&least->chunk, least->text.data), false);
	}
	if (order > 0) {
		if (!write_sum(merger, output))
			return false;
		buffer_set(&merger->stack, least->line.stack);
		merger->sum = 0;
	}
	weight_add(&merger->sum, least->line.value);
	if (!advance(merger, least, &found))
		return false;
	if (!found)
		merger->heap.items[0] = merger->heap.items[--merger->heap.count];
	sift_down(merger, 0);
	return true;
}

bool sorted_merge(const struct sorted_merge *merge, const struct run *runs, size_t count,
                  struct output *output, struct error *error)
{
	struct merger merger = { .merge = merge,
		                 .cursors = memory_zeroed(count, sizeof(struct cursor)),
		                 .error = error };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = open_cursor(&merger, &merger.cursors[i], &runs[i]);
	for (size_t i = merger.heap.count / 2; i--;)
		sift_down(&merger, i);
	while (ok && merger.heap.count)
		ok = take_least(&merger, output);
	ok = ok && write_sum(&merger, output);
	for (size_t i = 0; i < count; i++) {
		struct cursor *cursor = &merger.cursors[i];

		chunker_release(&cursor->chunker);
		buffer_release(&cursor->room);
		buffer_release(&cursor->label);
		buffer_release(&cursor->tidied);
	}
	free(merger.cursors);
	ARRAY_RELEASE(merger.heap);
	buffer_release(&merger.stack);
	return ok;
}
