#include "read/batch.h"

void batch_flush(struct batch *batch, struct sink *sink)
{
	size_t count = batch->stacked;
	uint32_t *end;

	if (!batch->stacks.count)
		return;
	ARRAY_RESERVE(batch->frames, count);
	name_cache_find(&batch->cache, sink->profile, batch->names.items, count,
	                batch->frames.items, profile_frames);
	frames_reverse(batch->frames.items, count);
	end = batch->frames.items + count;
	for (size_t i = 0; i < batch->stacks.count; i++) {
		const struct batched_stack *stack = &batch->stacks.items[i];

		end -= stack->depth;
		sink_add_frames(sink, sample_of(stack->value), end, stack->depth);
	}
	batch->names.count = batch->stacked = batch->stacks.count = 0;
}

void batch_add_record(struct batch *batch, struct sink *sink, const struct record *record,
                      bool user_first, weight value)
{
	size_t split = user_first && record->stacks == 2 ? record->starts[1] : 0;

	if (record->frames.count) {
		ARRAY_APPEND(batch->names, record->frames.items + split,
		             record->frames.count - split);
		ARRAY_APPEND(batch->names, record->frames.items, split);
	}
	for (size_t i = record->keys.count; i--;)
		ARRAY_PUSH(batch->names, record->keys.items[i]);
	batch_end_stack(batch, sink, value);
}

void batch_release(struct batch *batch)
{
	ARRAY_RELEASE(batch->names);
	ARRAY_RELEASE(batch->stacks);
	ARRAY_RELEASE(batch->frames);
	name_cache_release(&batch->cache);
	*batch = (struct batch){ 0 };
}
