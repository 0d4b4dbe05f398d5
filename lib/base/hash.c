#include "base/hash.h"

#include <time.h>

#define FIRST_SLOTS 64
#define SMALL_SLOTS 16384
#define LARGE_SLOTS (256 * KIB)
#define MOST_SLOTS ((size_t)1 << 32)

uint64_t hash_seed;

/* The clock and the address layout are unpredictable enough, and cost no system call. */
__attribute__((constructor)) static void choose_seed(void)
{
	struct timespec now = { 0 };

	(void)clock_gettime(CLOCK_REALTIME, &now);
	hash_seed = XXH3_64bits_withSeed(&now, sizeof now, (uintptr_t)&now);
}

static void place(struct hash_index *index, struct hash_slot slot)
{
	uint32_t position = slot.hash & index->mask;

	while (index->slots[position].id != NO_ID)
		position = (position + 1) & index->mask;
	index->slots[position] = slot;
}

static void grow(struct hash_index *index)
{
	struct hash_slot *old = index->slots;
	size_t old_size = old ? (size_t)index->mask + 1 : 0;
	size_t size = MAX(2 * old_size, FIRST_SLOTS);
	size_t used = 0;

	if (size > MOST_SLOTS)
		memory_exhausted();
	index->slots = memory_alloc(size, sizeof *old);
	memset(index->slots, 0xff, size * sizeof *old);
	index->mask = (uint32_t)(size - 1);
	/* Packing the used slots first avoids a branch that no processor can predict. */
	for (size_t i = 0; i < old_size; i++) {
		old[used] = old[i];
		used += old[i].id != NO_ID;
	}
	for (size_t i = 0; i < used; i++)
		place(index, old[i]);
	free(old);
}

/* In a small table a second probe costs more than memory does, and in a large one less. */
static size_t capacity_of(uint32_t mask)
{
	return mask < SMALL_SLOTS ? mask / 8 : mask < LARGE_SLOTS ? mask / 2 : mask / 4 * 3;
}

void hash_reserve(struct hash_index *index, size_t count)
{
	while (count > capacity_of(index->mask))
		grow(index);
}

void hash_insert(struct hash_index *index, uint32_t hash, uint32_t id)
{
	hash_reserve(index, (size_t)index->count + 1);
	place(index, (struct hash_slot){ hash, id });
	index->count++;
}

size_t hash_memory(const struct hash_index *index)
{
	return ((size_t)index->mask + 1) * sizeof *index->slots;
}

void hash_release(struct hash_index *index)
{
	free(index->slots);
	*index = (struct hash_index){ 0 };
}

uint32_t *ids_new(size_t count)
{
	return memset(memory_alloc(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}
