/* A table of functions by address. */
#ifndef NATIVE_SYMBOLS_H
#define NATIVE_SYMBOLS_H

#include "base/memory.h"
#include "base/span.h"

enum binding { BINDING_WEAK, BINDING_LOCAL, BINDING_GLOBAL };

struct symbol {
	uint64_t start;
	uint64_t end;     /* without a size, as far as it may reach if no other symbol follows */
	const char *name; /* borrowed */
	uint32_t outer;   /* set by symbols_sort(): a symbol that goes on after this one ends */
	uint8_t binding;
	bool has_size;
};

/* All zeros is an empty table. */
struct symbols {
	struct symbol *items;
	size_t count, capacity;
};

/* Readies the table for searching, and keeps the best name for each address. */
void symbols_sort(struct symbols *symbols);

/* The symbol that holds `address`, or NULL. */
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);

/* How many of the sorted items start at or before `address`. Each begins with its start. */
static inline size_t count_up_to(const void *items, size_t count, size_t item_size,
                                 uint64_t address)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const uint64_t *)((const char *)items + middle * item_size) <= address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

#endif
