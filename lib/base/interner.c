#include "base/interner.h"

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
