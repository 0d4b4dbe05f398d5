/* An aggregation's record, as DTrace and bpftrace print it: keys, and up to two stacks, leaf first.
 */
#ifndef READ_RECORD_H
#define READ_RECORD_H

#include "profile/name_cache.h"

#define RECORD_MOST_STACKS 2

/* All zeros is an empty record. */
struct record {
	struct spans keys;
	struct spans frames; /* of every stack, as printed */
	size_t starts[RECORD_MOST_STACKS];
	unsigned stacks; /* those that have frames */
	struct frames joined;
	struct name_cache cache;
};

static inline void record_clear(struct record *record)
{
	record->keys.count = record->frames.count = 0;
	record->stacks = 0;
}

/* Says that frames of a new stack follow. Returns false if there are too many stacks. */
MUST_CHECK bool record_start_stack(struct record *record);

/* Fills `joined`, root first: the keys, then the user's stack, then the kernel's. */
void record_join(struct record *record, struct profile *profile, bool user_first);

void record_release(struct record *record);

#endif
