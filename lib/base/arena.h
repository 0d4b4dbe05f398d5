/* Many small allocations that never move and are freed together. All zeros is an empty arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/memory.h"
#include "base/span.h"

/* This many bytes past any allocation may be read, so that copies can go in whole vectors. */
#define ARENA_SLACK 64

struct arena {
	char *next;
	size_t left;
	size_t size; /* of all blocks, in bytes */
	struct arena_block *blocks;
};

/* Starts a new block with room for `size` bytes; for arena_alloc() alone. */
void arena_extend(struct arena *arena, size_t size);

/* `size` bytes, aligned to 8. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
	char *start;

	size = (size + 7) & ~(size_t)7;
	if (UNLIKELY(size >= arena->left))
		arena_extend(arena, size);
	start = arena->next;
	arena->next += size;
	arena->left -= size;
	return start;
}

/* A copy of `bytes`, with a NUL after it. */
struct span arena_copy(struct arena *arena, struct span bytes);

/* Makes `arena` the owner of all that `other` holds, and empties `other`. */
void arena_absorb(struct arena *arena, struct arena *other);

/* Forgets every allocation, but keeps as much memory for the next ones. */
void arena_reset(struct arena *arena);

void arena_release(struct arena *arena);

#endif
