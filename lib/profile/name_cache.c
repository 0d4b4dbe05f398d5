#include "profile/name_cache.h"

#include "base/scan.h"
#include "base/word.h"

#define SMALLEST_CACHE 512
#define LARGEST_CACHE (32 * KIB)
#define SLOTS_PER_NAME 8
#define STEP 128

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
static void size_cache(struct name_cache *cache, size_t names)
{
	static const char no_name[1 + SCAN_SLACK] = "\n";
	size_t size = MAX(cache->size, SMALLEST_CACHE);

	while (size < MIN(names * SLOTS_PER_NAME, LARGEST_CACHE))
		size *= 4;
	if (size == cache->size)
		return;
	free(cache->slots);
	cache->slots = memory_alloc(size, sizeof *cache->slots);
	cache->size = size;
	for (size_t i = 0; i < size; i++)
		cache->slots[i] = (struct cached_name){ no_name, 1, NO_ID };
}

/* Finds the frames of up to STEP names. */
static void find_frames(struct name_cache *cache, struct profile *profile, const struct span *names,
                        size_t count, uint32_t *frames, frames_fn *find_missing)
{
	struct cached_name *table = cache->slots, *slots[STEP];
	struct span known[STEP];
	uint32_t misses[STEP], found[STEP];
	size_t mask = cache->size - 1, miss_count, longest = 0;
	uint64_t seed = hash_seed;

	for (size_t i = 0; i < count; i++) {
		slots[i] = &table[slot_of(names[i], seed, mask)];
		PREFETCH(slots[i]);
		longest = MAX(longest, names[i].size);
	}
	for (size_t i = 0; i < count; i++) {
		known[i] = (struct span){ slots[i]->data, slots[i]->size };
		frames[i] = slots[i]->frame;
		PREFETCH(known[i].data);
		PREFETCH(span_end(known[i]));
	}
	miss_count = scan.find_unequal(names, known, count, longest, misses);
	for (size_t i = 0; i < miss_count; i++)
		known[i] = names[misses[i]];
	find_missing(profile, known, miss_count, found);
	for (size_t i = 0; i < miss_count; i++) {
		struct span name = profile_name(profile, found[i]);

		frames[misses[i]] = found[i];
		*slots[misses[i]] =
			(struct cached_name){ name.data, (uint32_t)name.size, found[i] };
	}
}

void name_cache_find(struct name_cache *cache, struct profile *profile, const struct span *names,
                     size_t count, uint32_t *frames, frames_fn *find_missing)
{
	size_cache(cache, interner_count(&profile->names));
	for (size_t first = 0; first < count; first += STEP)
		find_frames(cache, profile, names + first, MIN(count - first, STEP), frames + first,
		            find_missing);
}

void name_cache_release(struct name_cache *cache)
{
	free(cache->slots);
	*cache = (struct name_cache){ 0 };
}
