#include "base/interner.h"

#include "base/scan.h"

static ALWAYS_INLINE uint32_t find(const struct interner *set, struct span string, uint32_t hash)
{
	struct hash_probe probe = hash_probe(hash);
	uint32_t id;

	do
		id = hash_next(&set->index, &probe);
	while (id != NO_ID && !span_equal(interner_get(set, id), string));
	return id;
}

uint32_t interner_find(const struct interner *set, struct span string)
{
	return find(set, string, hash_bytes(string.data, string.size));
}

static void find_batch(const struct interner *set, const struct span *strings, size_t count,
                       uint32_t *ids)
{
	uint32_t hashes[HASH_BATCH];

	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_bytes(strings[i].data, strings[i].size);
		hash_prefetch(&set->index, hashes[i]);
	}
	for (size_t i = 0; i < count; i++) {
		ids[i] = hash_first(&set->index, hashes[i]);
		if (ids[i] != NO_ID)
			PREFETCH(&set->strings.items[ids[i]]);
	}
	for (size_t i = 0; i < count; i++) {
		if (ids[i] != NO_ID) {
			PREFETCH(interner_get(set, ids[i]).data);
			PREFETCH(span_end(interner_get(set, ids[i])));
		}
	}
	for (size_t i = 0; i < count; i++)
		if (ids[i] != NO_ID && UNLIKELY(!scan_equal(interner_get(set, ids[i]), strings[i])))
			ids[i] = find(set, strings[i], hashes[i]);
}

void interner_find_all(const struct interner *set, const struct span *strings, size_t count,
                       uint32_t *ids)
{
	for (size_t first = 0; first < count; first += HASH_BATCH)
		find_batch(set, strings + first, MIN(count - first, HASH_BATCH), ids + first);
}

uint32_t interner_add(struct interner *set, struct span string)
{
	uint32_t hash = hash_bytes(string.data, string.size);
	uint32_t id = find(set, string, hash);

	if (id == NO_ID) {
		id = interner_count(set);
		ARRAY_PUSH(set->strings, arena_copy(&set->arena, string));
		hash_insert(&set->index, hash, id);
	}
	return id;
}

void interner_add_all(struct interner *set, const struct span *strings, size_t count, uint32_t *ids)
{
	for (size_t first = 0; first < count; first += HASH_BATCH) {
		size_t end = MIN(first + HASH_BATCH, count);

		interner_find_all(set, strings + first, end - first, ids + first);
		for (size_t i = first; i < end; i++)
			if (ids[i] == NO_ID)
				ids[i] = interner_add(set, strings[i]);
	}
}

/* Going through the slots in order reads both tables in order, and no string is hashed or copied.
 */
void interner_absorb(struct interner *set, struct interner *other, uint32_t *ids)
{
	size_t slot_count = other->index.slots ? (size_t)other->index.mask + 1 : 0;
	const struct hash_slot *slots = other->index.slots;
	uint32_t first_new = interner_count(set);

	for (size_t i = 0; i < slot_count; i++)
		if (slots[i].id != NO_ID)
			ids[slots[i].id] = hash_first(&set->index, slots[i].hash) == NO_ID
			                           ? NO_ID
			                           : find(set, interner_get(other, slots[i].id),
			                                  slots[i].hash);
	for (uint32_t id = 0; id < interner_count(other); id++) {
		if (ids[id] != NO_ID)
			continue;
		ids[id] = interner_count(set);
		ARRAY_PUSH(set->strings, interner_get(other, id));
	}
	hash_reserve(&set->index, interner_count(set));
	for (size_t i = 0; i < slot_count; i++)
		if (slots[i].id != NO_ID && ids[slots[i].id] >= first_new)
			hash_insert(&set->index, slots[i].hash, ids[slots[i].id]);
	arena_absorb(&set->arena, &other->arena);
	interner_release(other);
}

size_t interner_memory(const struct interner *set)
{
	return set->arena.size + hash_memory(&set->index) +
	       set->strings.capacity * sizeof(struct span);
}

void interner_release(struct interner *set)
{
	ARRAY_RELEASE(set->strings);
	hash_release(&set->index);
	arena_release(&set->arena);
}
