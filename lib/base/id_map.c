#include "base/id_map.h"

static void grow(struct id_map *map)
{
	struct id_map old = *map;

	map->capacity = MAX(2 * old.capacity, 16);
	map->slots = memory_alloc(map->capacity, sizeof *map->slots);
	memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].value != NO_ID)
			*id_map_slot(map, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

/* The slot of `key`, which has `value` if it is new. */
static struct id_slot *claim(struct id_map *map, uint64_t key, uint32_t value)
{
	struct id_slot *slot;

	if (2 * map->count >= map->capacity)
		grow(map);
	slot = id_map_slot(map, key);
	if (slot->value == NO_ID) {
		*slot = (struct id_slot){ key, value };
		map->count++;
	}
	return slot;
}

uint32_t id_map_add(struct id_map *map, uint64_t key, uint32_t value)
{
	return claim(map, key, value)->value;
}

void id_map_set(struct id_map *map, uint64_t key, uint32_t value)
{
	claim(map, key, value)->value = value;
}

void id_map_clear(struct id_map *map)
{
	if (8 * map->count <= map->capacity)
		id_map_release(map);
	else
		memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
	map->count = 0;
}

void id_map_release(struct id_map *map)
{
	free(map->slots);
	*map = (struct id_map){ 0 };
}
