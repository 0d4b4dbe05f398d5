/*
 * Turns samples into stacks of frames. One location may stand for any number of inlined frames, and
 * any number of samples may use it. So a stack is first built as a draft, in which a long run of
 * frames is one item, and equal drafts can be summed before they are expanded.
 */
#ifndef FORMATS_PPROF_STACKS_H
#define FORMATS_PPROF_STACKS_H

#include "formats/pprof/namer.h"

/* The frames of one location. All zeros stands for one that has not been named. */
struct run {
	uint32_t count;
	uint32_t where; /* the only frame; else an index into `short_runs` or `long_runs` */
	uint32_t bytes; /* in folded text; just past the line limit if it is more */
};

/* Set `profile`, and zero the rest. */
struct stacks {
	struct profile *profile;
	struct frames short_runs;
	struct interner long_runs;

	struct frames draft; /* root first */
	uint64_t draft_bytes;
	uint64_t draft_inlined; /* frames in its long runs; with none, it is the stack as it stands
	                         */

	struct interner held;  /* drafts */
	ARRAY(weight) sums;    /* for each of them */
	uint64_t held_inlined; /* frames in their long runs */
	struct frames expanded;
};

void stacks_release(struct stacks *stacks);

struct run stacks_name_run(struct stacks *stacks, struct namer *namer,
                           const Wire__Location *location);

static inline void stacks_start_draft(struct stacks *stacks)
{
	stacks->draft.count = 0;
	stacks->draft_bytes = stacks->draft_inlined = 0;
}

void stacks_add_frame(struct stacks *stacks, uint32_t frame);

/* For stacks_add_run() alone. */
void stacks_add_inlined(struct stacks *stacks, struct run run);

static ALWAYS_INLINE void stacks_add_run(struct stacks *stacks, struct run run)
{
	stacks->draft_bytes += run.bytes;
	if (run.count == 1)
		ARRAY_PUSH(stacks->draft, run.where);
	else
		stacks_add_inlined(stacks, run);
}

/* Fails if the draft's stack would not fit in a line, or the held ones have grown too large. */
MUST_CHECK bool stacks_check_draft(const struct stacks *stacks, struct error *error);

/* Adds `value` to the sum of the held draft that equals this one, and returns its index. */
uint32_t stacks_hold_draft(struct stacks *stacks, weight value);

/* The frames of a held draft, which the caller may change. They are valid until the next call. */
struct frames *stacks_expand(struct stacks *stacks, uint32_t index);

#endif
