/* The names of compiled code, which a runtime writes to /tmp/perf-PID.map. */
#ifndef NATIVE_JIT_MAP_H
#define NATIVE_JIT_MAP_H

#include "base/arena.h"
#include "base/buffer.h"
#include "native/range_map.h"

/* All zeros is a map of no file. */
struct jit_map {
	struct buffer path;
	bool exists;
	uint64_t used; /* bytes of the file */
	struct range_map functions;
	struct arena names;
};

/*
 * Reads the map of a process. `root` is as in locate.h. If the process may still be running, that
 * of its container is looked for too.
 */
void jit_map_open(struct jit_map *map, const char *root, uint32_t pid, bool may_be_running);

/* Reads what has been added to the file since. */
void jit_map_update(struct jit_map *map);

/* Empty if no entry holds the address. Entries have no times, so where they overlap the last wins.
 */
struct span jit_map_name(const struct jit_map *map, uint64_t address);

void jit_map_release(struct jit_map *map);

#endif
