/* Allocation that cannot fail, and growing arrays. Everything here is released with free(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Sets what happens when memory runs out. The handler must not return; the default aborts. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Bytes that `ulimit -v` and `ulimit -d` allow; UINT64_MAX if they are not set. */
uint64_t memory_address_space(void);

/* Room for `count` items. Large blocks get huge pages, since page faults dominate their cost. */
void *memory_alloc(size_t count, size_t item_size) __attribute__((malloc, returns_nonnull));
void *memory_zeroed(size_t count, size_t item_size) __attribute__((malloc, returns_nonnull));

/* Returns `items` moved to a block of at least `needed` items, keeping the first `kept`. */
void *memory_grow(void *items, size_t kept, size_t *capacity, size_t needed, size_t item_size)
	__attribute__((returns_nonnull));

/* realloc(), which can grow a very large block without holding two copies of it. */
void *memory_resize(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* qsort() that accepts an empty array with no storage. */
void memory_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *));

/* A growing array; all zeros is an empty one. The macros evaluate `array` more than once. */
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}

#define ARRAY_RESERVE(array, extra)                                                                \
	((void)(UNLIKELY((array).capacity - (array).count < (extra) || !(array).items) &&          \
	        ((array).items = memory_grow((array).items, (array).count, &(array).capacity,      \
	                                     (array).count + (extra), sizeof *(array).items))))

#define ARRAY_PUSH(array, ...)                                                                     \
	(ARRAY_RESERVE(array, 1), (array).items[(array).count] = (__VA_ARGS__),                    \
	 (void)(array).count++)

#define ARRAY_APPEND(array, from, added)                                                           \
	(ARRAY_RESERVE(array, added),                                                              \
	 (added) ? (void)memcpy((array).items + (array).count, from,                               \
	                        (added) * sizeof *(array).items)                                   \
	         : (void)0,                                                                        \
	 (void)((array).count += (added)))

#define ARRAY_LAST(array) ((array).items[(array).count - 1])
#define ARRAY_SORT(array, compare)                                                                 \
	memory_sort((array).items, (array).count, sizeof *(array).items, compare)
#define ARRAY_RELEASE(array)                                                                       \
	(free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

#endif
