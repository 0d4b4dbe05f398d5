#include "format/record.h"

bool record_start_stack(struct record *record)
{
	if (record->stacks == RECORD_MOST_STACKS)
		return false;
	record->starts[record->stacks++] = record->frames.count;
	return true;
}

static void join_reversed(struct record *record, size_t first, size_t end)
{
	uint32_t *into = record->joined.items + record->joined.count;

	record->joined.count += end - first;
	while (end > first)
		*into++ = record->frames.items[--end];
}

void record_join(struct record *record, bool user_first)
{
	size_t split = user_first && record->stacks == 2 ? record->starts[1] : 0;

	record->joined.count = 0;
	ARRAY_RESERVE(record->joined, record->keys.count + record->frames.count);
	for (size_t i = 0; i < record->keys.count; i++)
		record->joined.items[record->joined.count++] = record->keys.items[i];
	join_reversed(record, 0, split);
	join_reversed(record, split, record->frames.count);
}

void record_release(struct record *record)
{
	ARRAY_RELEASE(record->keys);
	ARRAY_RELEASE(record->frames);
	ARRAY_RELEASE(record->joined);
}
