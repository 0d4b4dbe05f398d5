/* A map from the 64-bit ids that a file gives things to 32-bit values. All zeros is an empty map.
 */
#ifndef BASE_ID_MAP_H
#define BASE_ID_MAP_H

#include "base/hash.h"

struct id_slot {
	uint64_t key;
	uint32_t value; /* NO_ID in a free slot */
};

struct id_map {
	struct id_slot *slots;
	size_t count, capacity;
};

/* The slot that holds `key`, or the free one where it belongs. The map must have slots. */
static ALWAYS_INLINE struct id_slot *id_map_slot(const struct id_map *map, uint64_t key)
{
	const uint64_t odd = 0x9e3779b97f4a7c15U;
	uint64_t mixed = (key ^ hash_seed) * odd;

	for (size_t at = (size_t)((mixed ^ mixed >> 32) * odd >> 32);; at++) {
		struct id_slot *slot = &map->slots[at & (map->capacity - 1)];

		if (slot->key == key || slot->value == NO_ID)
			return slot;
	}
}

/* The value of `key`, or NO_ID. */
static ALWAYS_INLINE uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
	return map->slots ? id_map_slot(map, key)->value : NO_ID;
}

/* Gives `key` a value other than NO_ID, unless it has one. Returns the value that it then has. */
uint32_t id_map_add(struct id_map *map, uint64_t key, uint32_t value);

/* Gives `key` a value other than NO_ID, in place of any that it had. */
void id_map_set(struct id_map *map, uint64_t key, uint32_t value);

/* Empties the map. It keeps its memory, unless that was mostly unused. */
void id_map_clear(struct id_map *map);

void id_map_release(struct id_map *map);

#endif
