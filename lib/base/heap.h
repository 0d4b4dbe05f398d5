/* A binary heap in an array of any type. Inlining gives each user its own comparison and copies. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/span.h"

struct heap_type {
	size_t item_size;
	bool (*goes_first)(const void *a, const void *b);
};

/* Puts `item` in a heap of `count` items, the last of which is a free place. */
static ALWAYS_INLINE void heap_push(struct heap_type type, void *items, size_t count,
                                    const void *item)
{
	char *heap = items;
	size_t at = count - 1, size = type.item_size;

	for (; at && type.goes_first(item, heap + (at - 1) / 2 * size); at = (at - 1) / 2)
		memcpy(heap + at * size, heap + (at - 1) / 2 * size, size);
	memcpy(heap + at * size, item, size);
}

/* Replaces the first of `count` items by `item`, which must be stored elsewhere. */
static ALWAYS_INLINE void heap_replace_first(struct heap_type type, void *items, size_t count,
                                             const void *item)
{
	char *heap = items;
	size_t at = 0, size = type.item_size;

	/* The item usually belongs near the bottom, so going there first halves the comparisons. */
	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count &&
		         type.goes_first(heap + (child + 1) * size, heap + child * size);
		memcpy(heap + at * size, heap + child * size, size);
	}
	heap_push(type, items, at + 1, item);
}

#endif
