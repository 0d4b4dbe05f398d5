#include "base/arena.h"

#define FIRST_BLOCK (4 * KIB)
#define LAST_SMALL_BLOCK (128 * KIB)
#define LARGE_BLOCK (2 * MIB)

struct arena_block {
	struct arena_block *next;
};

#define OVERHEAD (sizeof(struct arena_block) + ARENA_SLACK)

void arena_extend(struct arena *arena, size_t size)
{
	size_t usual = arena->size > LAST_SMALL_BLOCK ? LARGE_BLOCK : MAX(arena->size, FIRST_BLOCK);
	size_t total = MAX(usual, size + OVERHEAD);
	struct arena_block *block = memory_alloc(total, 1);

	block->next = arena->blocks;
	arena->blocks = block;
	arena->size += total;
	arena->next = (char *)(block + 1);
	arena->left = total - OVERHEAD;
}

struct span arena_copy(struct arena *arena, struct span bytes)
{
	char *copy = arena_alloc(arena, bytes.size + 1);

	memcpy(copy, bytes.data, bytes.size);
	copy[bytes.size] = '\0';
	return (struct span){ copy, bytes.size };
}

void arena_absorb(struct arena *arena, struct arena *other)
{
	struct arena_block **last = &other->blocks;

	while (*last)
		last = &(*last)->next;
	*last = arena->blocks;
	arena->blocks = other->blocks;
	arena->size += other->size;
	*other = (struct arena){ 0 };
}

void arena_reset(struct arena *arena)
{
	size_t size = arena->size;

	if (!size)
		return;
	if (!arena->blocks->next) {
		arena->next = (char *)(arena->blocks + 1);
		arena->left = size - OVERHEAD;
		return;
	}
	arena_release(arena);
	arena_extend(arena, size);
}

void arena_release(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
	*arena = (struct arena){ 0 };
}
