/*
 * A tracer's records on their way into a sink. A stack is too short for a loop over its frames to
 * run at full speed, so the names of many are looked up together.
 */
#ifndef READ_BATCH_H
#define READ_BATCH_H

#include "profile/name_cache.h"
#include "read/record.h"
#include "read/sink.h"

struct batched_stack {
	weight value;
	size_t depth;
};

/* All zeros is an empty batch. It serves one profile, and must be released if that is emptied. */
struct batch {
	struct spans names; /* of every stack, leaf first; they must have slack for scanning */
	size_t stacked;     /* how many of them belong to a stack */
	ARRAY(struct batched_stack) stacks;
	struct frames frames;
	struct name_cache cache;
};

/* Adds every stack to the sink. The text of their names is needed until then. */
void batch_flush(struct batch *batch, struct sink *sink);

/* The names of a full batch stay in the nearest cache. */
#define BATCH_NAMES 256

/* Makes a stack of the names that were added since the last one. */
static inline void batch_end_stack(struct batch *batch, struct sink *sink, weight value)
{
	ARRAY_PUSH(batch->stacks,
	           (struct batched_stack){ value, batch->names.count - batch->stacked });
	batch->stacked = batch->names.count;
	if (batch->stacked + batch->stacks.count >= BATCH_NAMES)
		batch_flush(batch, sink);
}

/* Adds a record's keys, then the user's stack, then the kernel's, counting from the root. */
void batch_add_record(struct batch *batch, struct sink *sink, const struct record *record,
                      bool user_first, weight value);

void batch_release(struct batch *batch);

#endif
