/*
 * Ranges of addresses that do not overlap, as in a process's memory. A copy takes constant time and
 * never changes afterwards, so other threads may search it. Only one thread may do anything else.
 */
#ifndef NATIVE_RANGE_MAP_H
#define NATIVE_RANGE_MAP_H

#include <stdint.h>

struct range {
	uint64_t start, end;
	uint64_t offset; /* what `start` stands for in the owner */
	void *owner;
};

/* All zeros is an empty map. */
struct range_map {
	struct range_node *root;
};

/* Puts `range` in place of whatever it covers. One with no owner leaves a gap. */
void range_map_set(struct range_map *map, struct range range);

/* The range that holds `address`, or NULL. */
const struct range *range_map_find(struct range_map map, uint64_t address);

struct range_map range_map_copy(struct range_map map);
void range_map_release(struct range_map *map);

#endif
