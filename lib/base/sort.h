/*
 * Sorts things with long keys, such as names and stacks, 63 bits of key at a time. The bits sit
 * beside the pointer, so comparisons touch no other memory, and no prefix is read twice.
 */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/span.h"

/* The lowest bit of a key says that the next level has more of it. */
#define SORT_MORE 1U

struct sort_item {
	uint64_t key;
	void *thing;
};

/* Sets each item's key to the part at `level`, counted from 0. May run on several threads. */
typedef void sort_keys_fn(const void *context, struct sort_item *items, size_t count, size_t level);

/* Sorts ascending. Things with equal keys end up side by side, in no particular order. */
void sort_items(struct sort_item *items, size_t count, sort_keys_fn *set_keys, const void *context,
                unsigned threads);

/* The indexes of `spans` in the byte order of their contents, for the caller to free. */
uint32_t *sort_spans(const struct span *spans, size_t count, unsigned threads);

/* The same in any order; each item's `thing` points to its span. */
uint32_t *sort_spans_by(const struct span *spans, size_t count, sort_keys_fn *set_keys,
                        const void *context, unsigned threads);

#endif
