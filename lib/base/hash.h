/* A hash index from keys to 32-bit ids. Its owner stores the keys and compares them. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"
#include "base/span.h"

#define NO_ID UINT32_MAX

/* Differs between runs, so that no input can be made to collide. Set before main(). */
extern uint64_t hash_seed;

static ALWAYS_INLINE uint32_t hash_bytes(const void *bytes, size_t size)
{
	return (uint32_t)XXH3_64bits_withSeed(bytes, size, hash_seed);
}

/* Mixes two words, for a table that can put up with collisions. */
static ALWAYS_INLINE uint64_t hash_words(uint64_t a, uint64_t b)
{
	__extension__ unsigned __int128 product = (unsigned __int128)a * b;

	return (uint64_t)(product >> 64) ^ (uint64_t)product >> 32;
}

struct hash_slot {
	uint32_t hash;
	uint32_t id; /* NO_ID in a free slot */
};

/* All zeros is an empty index. */
struct hash_index {
	struct hash_slot *slots;
	uint32_t mask, count;
};

/* A search for the ids stored under one hash. */
struct hash_probe {
	uint32_t hash, position;
};

static inline struct hash_probe hash_probe(uint32_t hash)
{
	return (struct hash_probe){ hash, hash };
}

/* The next id stored under the probe's hash, or NO_ID. */
static ALWAYS_INLINE uint32_t hash_next(const struct hash_index *index, struct hash_probe *probe)
{
	if (UNLIKELY(!index->slots))
		return NO_ID;
	for (;;) {
		struct hash_slot slot = index->slots[probe->position++ & index->mask];

		if (slot.hash == probe->hash || slot.id == NO_ID)
			return slot.id;
	}
}

/* The id that a key with this hash nearly always has, or NO_ID. */
static ALWAYS_INLINE uint32_t hash_first(const struct hash_index *index, uint32_t hash)
{
	struct hash_probe probe = hash_probe(hash);

	return hash_next(index, &probe);
}

/* Lookups done together, a step at a time, wait for memory once instead of each in turn. */
#define HASH_BATCH 64

static ALWAYS_INLINE void hash_prefetch(const struct hash_index *index, uint32_t hash)
{
	if (index->slots)
		PREFETCH(&index->slots[hash & index->mask]);
}

/* Makes room for `count` ids in all. */
void hash_reserve(struct hash_index *index, size_t count);

void hash_insert(struct hash_index *index, uint32_t hash, uint32_t id);
size_t hash_memory(const struct hash_index *index);
void hash_release(struct hash_index *index);

/* An array of `count` ids, all NO_ID, for the caller to free. */
uint32_t *ids_new(size_t count);

#endif
