/* An aggregation's record, as DTrace and bpftrace print it: keys, and up to two stacks, leaf first.
 */
#ifndef READ_RECORD_H
#define READ_RECORD_H

#include "base/memory.h"
#include "base/span.h"

#define RECORD_MOST_STACKS 2

/* All zeros is an empty record. */
struct record {
	struct spans keys;
	struct spans frames; /* of every stack, as printed */
	size_t starts[RECORD_MOST_STACKS];
	unsigned stacks; /* those that have frames */
};

static inline void record_clear(struct record *record)
{
	record->keys.count = record->frames.count = 0;
	record->stacks = 0;
}

/* Says that frames of a new stack follow. Returns false if there are too many stacks. */
MUST_CHECK static inline bool record_start_stack(struct record *record)
{
	if (record->stacks == RECORD_MOST_STACKS)
		return false;
	record->starts[record->stacks++] = record->frames.count;
	return true;
}

static inline void record_release(struct record *record)
{
	ARRAY_RELEASE(record->keys);
	ARRAY_RELEASE(record->frames);
}

#endif
