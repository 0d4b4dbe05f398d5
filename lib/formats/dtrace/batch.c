#include "formats/dtrace/batch.h"

void batch_flush(struct batch *batch, struct profile *profile)
{
	size_t count = batch->stacked;
	uint32_t *end;

	if (!batch->stacks.count)
		return;
	ARRAY_RESERVE(batch->frames, count);
	name_cache_find(&batch->cache, profile, batch->names.items, count, batch->frames.items,
	                profile_frames);
	frames_reverse(batch->frames.items, count);
	end = batch->frames.items + count;
	for (size_t i = 0; i < batch->stacks.count; i++) {
		const struct batched_stack *stack = &batch->stacks.items[i];

		end -= stack->depth;
		profile_add(profile, end, stack->depth, stack->value);
	}
	batch->names.count = batch->stacked = batch->stacks.count = 0;
}

static void add_names(struct spans *names, const struct spans *from, size_t first, size_t end)
{
	if (first == end)
		return;
	ARRAY_RESERVE(*names, end - first);
	memcpy(names->items + names->count, from->items + first,
	       (end - first) * sizeof *from->items);
	names->count += end - first;
}

void batch_add_record(struct batch *batch, struct profile *profile, const struct record *record,
                      bool user_first, weight value)
{
	size_t split = user_first && record->stacks == 2 ? record->starts[1] : 0;

	add_names(&batch->names, &record->frames, split, record->frames.count);
	add_names(&batch->names, &record->frames, 0, split);
	for (size_t i = record->keys.count; i--;)
		ARRAY_PUSH(batch->names, record->keys.items[i]);
	batch_end_stack(batch, profile, value);
}

void batch_release(struct batch *batch)
{
	ARRAY_RELEASE(batch->names);
	ARRAY_RELEASE(batch->stacks);
	ARRAY_RELEASE(batch->frames);
	name_cache_release(&batch->cache);
	*batch = (struct batch){ 0 };
}
