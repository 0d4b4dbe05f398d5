#include "base/parallel.h"
#include "formats/folded/folded.h"

#define STACKS_TO_MEASURE 32
#define BLOCKS_ALONE 2
/* Names are copied in whole steps of this, which the arena's slack allows. */
#define COPY_STEP 32

struct block {
	struct buffer text;
	ARRAY(size_t) starts; /* of each frame of the last line, and of one more, from its start */
};

struct writing {
	const struct profile *profile;
	struct output *output;
	size_t stacks_per_block;
	struct {
		_Alignas(64) struct block block; /* on its own cache line */
	} workers[MAX_THREADS];
};

/* Appends a line. Its first `shared` frames are copied from the line at `last`. */
static void add_line(const struct profile *profile, struct block *block, size_t index,
                     uint32_t shared, size_t last)
{
	bool is_sorted = profile->order == ORDER_SORTED;
	const struct stack *stack =
		is_sorted ? profile_stack(profile, index) : profile_line(profile, index);
	const struct span *names = profile->names.strings.items;
	size_t *starts;
	char *line;

	block->starts.count = shared + 1;
	ARRAY_RESERVE(block->starts, stack->depth);
	starts = block->starts.items;
	for (uint32_t level = shared; level < stack->depth; level++)
		starts[level + 1] = starts[level] + names[stack->frames[level]].size + 1;

	line = buffer_reserve(&block->text, starts[stack->depth] + COPY_STEP);
	if (shared) {
		memcpy(line, block->text.data + last, starts[shared]);
		line[starts[shared] - 1] = ';';
	}
	for (uint32_t level = shared; level < stack->depth; level++) {
		struct span name = names[stack->frames[level]];
		char *into = line + starts[level];
		size_t copied = 0;

		do
			memcpy(into + copied, name.data + copied, COPY_STEP);
		while ((copied += COPY_STEP) < name.size);
		into[name.size] = ';';
	}
	block->text.size += starts[stack->depth] - 1;
	folded_end_line(&block->text, profile->compares ? &stack->before : NULL,
	                is_sorted ? stack->value : timeline_weight(&profile->timeline, index));
}

static const struct span *leaf_name(const struct profile *profile, size_t index)
{
	const struct stack *stack =
		profile_line(profile, MIN(index, profile_line_count(profile) - 1));

	return &profile->names.strings.items[stack->frames[stack->depth - 1]];
}

static void format_block(void *context, unsigned worker, size_t index)
{
	struct writing *writing = context;
	const struct profile *profile = writing->profile;
	struct block *block = &writing->workers[worker].block;
	size_t first = index * writing->stacks_per_block, last = 0;
	size_t end = MIN(first + writing->stacks_per_block, profile_line_count(profile));

	block->text.size = block->starts.count = 0;
	ARRAY_PUSH(block->starts, 0);
	for (size_t i = first; i < end; i++) {
		size_t start = block->text.size;

		/* Leaves are the names least likely to be in the cache. */
		PREFETCH(leaf_name(profile, i + STACKS_AHEAD / 2));
		PREFETCH(leaf_name(profile, i + STACKS_AHEAD / 4)->data);
		add_line(profile, block, i, i > first ? profile->shared[i] : 0, last);
		last = start;
	}
}

static bool write_block(void *context, unsigned worker, size_t index)
{
	struct writing *writing = context;

	return output_write_lines(
		writing->output, buffer_span(&writing->workers[worker].block.text),
		(index + 1) * writing->stacks_per_block >= profile_line_count(writing->profile));
}

/* About as many stacks as fill a block of output. */
static size_t stacks_per_block(const struct profile *profile)
{
	size_t measured = MIN(profile_line_count(profile), STACKS_TO_MEASURE), bytes = 1;

	for (size_t i = 0; i < measured; i++) {
		const struct stack *stack =
			profile_line(profile, i * profile_line_count(profile) / measured);

		for (uint32_t level = 0; level < stack->depth; level++)
			bytes += profile_name(profile, stack->frames[level]).size + 1;
	}
	return MIN(OUTPUT_BLOCK * measured / bytes, STACKS_GRAIN) + 1;
}

static void write_unit_line(const struct profile *profile, struct output *output)
{
	struct buffer first = { 0 }, line = { 0 };

	if (profile_line_count(profile))
		profile_add_names(profile, profile_line(profile, 0)->frames,
		                  profile_line(profile, 0)->depth, &first);
	if (!profile->had_no_input || profile->compares)
		folded_add_unit_line(&line, &profile->unit, profile->compares, buffer_span(&first));
	if (output->is_terminal)
		output_write_lines(output, buffer_span(&line), false);
	else
		buffer_add(&output->pending, buffer_span(&line));
	buffer_release(&first);
	buffer_release(&line);
}

void folded_write(const struct profile *profile, struct output *output)
{
	struct writing writing = { .profile = profile,
		                   .output = output,
		                   .stacks_per_block = stacks_per_block(profile) };
	struct pipeline pipeline = {
		.count = (profile_line_count(profile) + writing.stacks_per_block - 1) /
		         writing.stacks_per_block,
		.alone = BLOCKS_ALONE,
		.prepare = format_block,
		.deliver = write_block,
		.context = &writing,
	};

	write_unit_line(profile, output);
	parallel_pipeline(profile->threads, &pipeline);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		buffer_release(&writing.workers[i].block.text);
		ARRAY_RELEASE(writing.workers[i].block.starts);
	}
}
