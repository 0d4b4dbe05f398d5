#include "native/jit_map.h"

#include <inttypes.h>

#include "native/hex.h"
#include "native/regular_file.h"

/* The id that a process has in its own namespace, or 0 if it has ended. */
static uint64_t inner_pid(uint32_t pid)
{
	struct buffer path = { 0 }, status = { 0 };
	const char *line;
	uint64_t inner = 0;

	buffer_printf(&path, "/proc/%" PRIu32 "/status", pid);
	if (regular_file_read(buffer_string(&path), 0, &status) &&
	    (line = span_find(buffer_span(&status), SPAN("\nNSpid:")))) {
		struct span rest = span_between(line + 1, span_end(buffer_span(&status)));

		if (!span_to_u64(span_last_word(span_take_line(&rest)), &inner))
			inner = 0;
	}
	buffer_release(&path);
	buffer_release(&status);
	return inner;
}

void jit_map_open(struct jit_map *map, const char *root, uint32_t pid, bool may_be_running)
{
	uint64_t inner;

	buffer_printf(&map->path, "%s/tmp/perf-%" PRIu32 ".map", root ? root : "", pid);
	jit_map_update(map);
	if (map->exists || root || !may_be_running || !(inner = inner_pid(pid)))
		return;
	map->path.size = 0;
	buffer_printf(&map->path, "/proc/%" PRIu32 "/root/tmp/perf-%" PRIu64 ".map", pid, inner);
	jit_map_update(map);
}

/* A line is START SIZE NAME. One that has no end yet is still being written. */
void jit_map_update(struct jit_map *map)
{
	struct buffer text = { 0 };
	const char *last;

	map->exists |= regular_file_read(buffer_string(&map->path), map->used, &text);
	if ((last = span_find_last(buffer_span(&text), '\n'))) {
		struct span lines = span_between(text.data, last + 1);

		for (map->used += lines.size; lines.size;) {
			struct span line = span_take_line(&lines);
			uint64_t start, size;

			if (take_hex(&line, &start) && take_hex(&line, &size))
				range_map_set(&map->functions,
				              (struct range){ start, start + size, 0,
				                              (char *)arena_copy(&map->names,
				                                                 span_trim(line))
				                                      .data });
		}
	}
	buffer_release(&text);
}

struct span jit_map_name(const struct jit_map *map, uint64_t address)
{
	const struct range *function = range_map_find(map->functions, address);

	return span_of(function ? function->owner : "");
}

void jit_map_release(struct jit_map *map)
{
	buffer_release(&map->path);
	range_map_release(&map->functions);
	arena_release(&map->names);
}
