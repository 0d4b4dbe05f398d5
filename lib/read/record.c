#include "read/record.h"

bool record_start_stack(struct record *record)
{
	if (record->stacks == RECORD_MOST_STACKS)
		return false;
	record->starts[record->stacks++] = record->frames.count;
	return true;
}

void record_join(struct record *record, struct profile *profile, bool user_first)
{
	size_t split = user_first && record->stacks == 2 ? record->starts[1] : 0;
	uint32_t *frames;

	record->joined.count = 0;
	ARRAY_RESERVE(record->joined, record->keys.count + record->frames.count);
	record->joined.count = record->keys.count + record->frames.count;
	frames = record->joined.items + record->keys.count;
	if (record->keys.count)
		profile_frames(profile, record->keys.items, record->keys.count,
		               record->joined.items);
	name_cache_find(&record->cache, profile, record->frames.items, record->frames.count, frames,
	                profile_frames);
	frames_reverse(frames, split);
	frames_reverse(frames + split, record->frames.count - split);
}

void record_release(struct record *record)
{
	ARRAY_RELEASE(record->keys);
	ARRAY_RELEASE(record->frames);
	ARRAY_RELEASE(record->joined);
	name_cache_release(&record->cache);
}
