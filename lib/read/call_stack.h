/* The frames that are open while a reader walks a tree, or replays calls and returns. */
#ifndef READ_CALL_STACK_H
#define READ_CALL_STACK_H

#include "read/sink.h"

/* All zeros is an empty one. It serves one sink, until that is flushed. */
struct call_stack {
	struct frames frames; /* root first */
	struct frames ids;    /* of the stack that ends in each frame; NO_ID until it is needed */
};

static inline void call_stack_push(struct call_stack *stack, uint32_t frame)
{
	ARRAY_PUSH(stack->frames, frame);
	ARRAY_PUSH(stack->ids, NO_ID);
}

/* Keeps the `depth` frames nearest the root. */
static inline void call_stack_cut(struct call_stack *stack, size_t depth)
{
	stack->frames.count = stack->ids.count = depth;
}

/* The sink's id for the frames from `first` up to `end`. While they are open, `first` must not
 * vary. */
uint32_t call_stack_id(struct call_stack *stack, struct sink *sink, size_t first, size_t end);

void call_stack_release(struct call_stack *stack);

#endif
