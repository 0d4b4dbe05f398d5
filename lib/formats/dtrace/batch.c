#include "formats/dtrace/batch.h"

#include "base/scan.h"
#include "base/word.h"

#define SMALLEST_CACHE 512
#define LARGEST_CACHE (32 * KIB)
#define SLOTS_PER_NAME 8
#define STEP 128

/*
 * Hashing all of a name costs more than comparing it. The cache is indexed by a sample of each name
 * instead, and names that share a slot fall back on the profile's own table.
 */
struct cached_name {
	const char *data;
	uint32_t size, frame;
};

static ALWAYS_INLINE size_t slot_of(struct span name, uint64_t seed, size_t mask)
{
	uint64_t first, second;

	if (UNLIKELY(name.size < WORD_SIZE)) {
		first = second = word_load(name.data) & ~(UINT64_MAX << 8 * name.size);
	} else {
		size_t last = name.size - WORD_SIZE;

		first = word_load(name.data + last) + name.size;
		second = word_load(name.data + last / 2) + 3 * word_load(name.data + last / 8);
	}
	return hash_words(first ^ seed, second ^ 0x9e3779b97f4a7c15U) & mask;
}

/* A cache that has become too small is started anew. */
static void size_cache(struct batch *batch, size_t names)
{
	static const char no_name[1 + SCAN_SLACK] = "\n";
	size_t size = MAX(batch->cache_size, SMALLEST_CACHE);

	while (size < MIN(names * SLOTS_PER_NAME, LARGEST_CACHE))
		size *= 4;
	if (size == batch->cache_size)
		return;
	free(batch->cache);
	batch->cache = memory_alloc(size, sizeof *batch->cache);
	batch->cache_size = size;
	for (size_t i = 0; i < size; i++)
		batch->cache[i] = (struct cached_name){ no_name, 1, NO_ID };
}

/* Finds the frames of up to STEP names, and stores them backwards from `end`. */
static void find_frames(struct batch *batch, struct profile *profile, const struct span *names,
                        size_t count, uint32_t *end)
{
	struct cached_name *cache = batch->cache, *slots[STEP];
	struct span known[STEP];
	uint32_t misses[STEP], found[STEP];
	size_t mask = batch->cache_size - 1, miss_count, longest = 0;
	uint64_t seed = hash_seed;

	for (size_t i = 0; i < count; i++) {
		slots[i] = &cache[slot_of(names[i], seed, mask)];
		PREFETCH(slots[i]);
		longest = MAX(longest, names[i].size);
	}
	for (size_t i = 0; i < count; i++) {
		known[i] = (struct span){ slots[i]->data, slots[i]->size };
		*(end - 1 - i) = slots[i]->frame;
		PREFETCH(known[i].data);
		PREFETCH(span_end(known[i]));
	}
	miss_count = scan.find_unequal(names, known, count, longest, misses);
	for (size_t i = 0; i < miss_count; i++)
		known[i] = names[misses[i]];
	profile_frames(profile, known, miss_count, found);
	for (size_t i = 0; i < miss_count; i++) {
		struct span name = profile_name(profile, found[i]);

		*(end - 1 - misses[i]) = found[i];
		*slots[misses[i]] =
			(struct cached_name){ name.data, (uint32_t)name.size, found[i] };
	}
}

void batch_flush(struct batch *batch, struct profile *profile)
{
	size_t count = batch->stacked;
	uint32_t *end;

	if (!batch->stacks.count)
		return;
	size_cache(batch, interner_count(&profile->names));
	ARRAY_RESERVE(batch->frames, count);
	end = batch->frames.items + count;
	for (size_t first = 0; first < count; first += STEP)
		find_frames(batch, profile, batch->names.items + first, MIN(count - first, STEP),
		            end - first);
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
	free(batch->cache);
	*batch = (struct batch){ 0 };
}
