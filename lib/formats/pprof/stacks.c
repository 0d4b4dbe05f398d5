#include "formats/pprof/stacks.h"

#include "io/input.h"

/* Compilers seldom inline deeper than this. */
#define LONGEST_SHORT_RUN 32

/* A small file can put a long run in so many stacks that they would fill any memory. */
#define MOST_HELD_INLINED 100000000

/* Marks an item of a draft that is an index into `long_runs`. */
#define LONG_RUN (UINT32_C(1) << 31)

void stacks_release(struct stacks *stacks)
{
	ARRAY_RELEASE(stacks->short_runs);
	interner_release(&stacks->long_runs);
	ARRAY_RELEASE(stacks->draft);
	interner_release(&stacks->held);
	ARRAY_RELEASE(stacks->sums);
	ARRAY_RELEASE(stacks->expanded);
}

static void add_frames(struct frames *to, const void *frames, size_t count)
{
	ARRAY_RESERVE(*to, count);
	memcpy(to->items + to->count, frames, count * sizeof *to->items);
	to->count += count;
}

struct run stacks_name_run(struct stacks *stacks, struct namer *namer,
                           const Wire__Location *location)
{
	struct frames *frames = &stacks->short_runs;
	size_t first = frames->count, bytes = 0;
	struct run run = { .where = (uint32_t)first };

	namer_add_frames(namer, location, frames);
	for (size_t i = first; i < frames->count; i++)
		bytes += profile_name(stacks->profile, frames->items[i]).size + 1;
	run.count = (uint32_t)(frames->count - first);
	run.bytes = (uint32_t)MIN(bytes, RECORD_LIMIT + 1);
	if (run.count > 1 && run.count <= LONGEST_SHORT_RUN)
		return run;
	run.where = run.count == 1 ? frames->items[first]
	                           : interner_add_bytes(&stacks->long_runs, frames->items + first,
	                                                run.count * sizeof *frames->items);
	frames->count = first;
	return run;
}

void stacks_add_frame(struct stacks *stacks, uint32_t frame)
{
	stacks->draft_bytes += profile_name(stacks->profile, frame).size + 1;
	ARRAY_PUSH(stacks->draft, frame);
}

void stacks_add_inlined(struct stacks *stacks, struct run run)
{
	if (run.count <= LONGEST_SHORT_RUN) {
		add_frames(&stacks->draft, stacks->short_runs.items + run.where, run.count);
		return;
	}
	ARRAY_PUSH(stacks->draft, LONG_RUN | run.where);
	stacks->draft_inlined += run.count;
}

bool stacks_check_draft(const struct stacks *stacks, struct error *error)
{
	if (stacks->held_inlined > MOST_HELD_INLINED)
		return FAIL(
			error,
			"its deeply inlined calls, written out in every stack, pass the limit of %d frames",
			MOST_HELD_INLINED);
	return stacks->draft_bytes <= RECORD_LIMIT ||
	       FAIL(error,
	            "a stack, with its names and inlined calls written out, passes the limit of %zu MiB for a line",
	            RECORD_LIMIT / MIB);
}

uint32_t stacks_hold_draft(struct stacks *stacks, weight value)
{
	uint32_t index = interner_add_bytes(&stacks->held, stacks->draft.items,
	                                    stacks->draft.count * sizeof *stacks->draft.items);

	if (index == stacks->sums.count) {
		ARRAY_PUSH(stacks->sums, 0);
		stacks->held_inlined += stacks->draft_inlined;
	}
	weight_add(&stacks->sums.items[index], value);
	return index;
}

struct frames *stacks_expand(struct stacks *stacks, uint32_t index)
{
	struct span draft = interner_get(&stacks->held, index);
	const uint32_t *items = (const void *)draft.data;

	stacks->expanded.count = 0;
	for (size_t i = 0; i < draft.size / sizeof *items; i++) {
		if (UNLIKELY(items[i] & LONG_RUN)) {
			struct span run = interner_get(&stacks->long_runs, items[i] & ~LONG_RUN);

			add_frames(&stacks->expanded, run.data, run.size / sizeof *items);
		} else {
			ARRAY_PUSH(stacks->expanded, items[i]);
		}
	}
	return &stacks->expanded;
}
