#include "read/call_stack.h"

/* A stack is made of the nearest one below it that has an id, and the frames since. */
uint32_t call_stack_id(struct call_stack *stack, struct sink *sink, size_t first, size_t end)
{
	uint32_t *ids = stack->ids.items, *frames = stack->frames.items;
	size_t known = end;

	while (known > first && ids[known - 1] == NO_ID)
		known--;
	if (first == end)
		return sink_stack(sink, NULL, 0);
	if (known == end)
		return ids[end - 1];
	if (known == first)
		return ids[end - 1] = sink_stack(sink, frames + first, end - first);
	SWAP(frames[known - 1], ids[known - 1]);
	ids[end - 1] = sink_stack(sink, frames + known - 1, end - known + 1);
	SWAP(frames[known - 1], ids[known - 1]);
	return ids[end - 1];
}

void call_stack_release(struct call_stack *stack)
{
	ARRAY_RELEASE(stack->frames);
	ARRAY_RELEASE(stack->ids);
}
