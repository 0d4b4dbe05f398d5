#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define HUGE_PAGE (2 * MIB)
/* From here on, one huge page costs less than faulting in the small ones. */
#define HUGE_FROM (512 * KIB)

static void (*on_exhaustion)(void);

void memory_on_exhaustion(void (*handler)(void))
{
	on_exhaustion = handler;
}

void memory_exhausted(void)
{
	if (on_exhaustion)
		on_exhaustion();
	abort();
}

uint64_t memory_address_space(void)
{
	struct rlimit space, data;

	if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
	    (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY))
		return UINT64_MAX;
	return (uint64_t)MIN(space.rlim_cur, data.rlim_cur);
}

static void *allocate_large(size_t size)
{
#ifdef MADV_HUGEPAGE
	void *block = NULL;

	/* Aligning a block can double the address space that it takes, which `ulimit -v` counts. */
	if (memory_address_space() == UINT64_MAX) {
		size = (size + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1);
		if (posix_memalign(&block, HUGE_PAGE, size) != 0)
			return NULL;
		(void)madvise(block, size, MADV_HUGEPAGE);
		return block;
	}
#endif
	return malloc(size);
}

void *memory_alloc(size_t count, size_t item_size)
{
	size_t size;
	void *block;

	if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
		memory_exhausted();
	block = size < HUGE_FROM ? malloc(MAX(size, 1)) : allocate_large(size);
	if (!block)
		memory_exhausted();
	return block;
}

void *memory_zeroed(size_t count, size_t item_size)
{
	void *block = memory_alloc(count, item_size);

	return memset(block, 0, count * item_size);
}

void *memory_grow(void *items, size_t kept, size_t *capacity, size_t needed, size_t item_size)
{
	size_t count = MAX(MAX(needed, 2 * *capacity), 16);
	void *block;

	if (count < HUGE_PAGE / item_size && count * item_size >= HUGE_FROM)
		count = HUGE_PAGE / item_size;
	block = memory_alloc(count, item_size);
	if (items)
		memcpy(block, items, kept * item_size);
	free(items);
	*capacity = count;
	return block;
}

void *memory_resize(void *items, size_t count, size_t item_size)
{
	size_t size;

	if (__builtin_mul_overflow(count, item_size, &size) ||
	    !(items = realloc(items, MAX(size, 1))))
		memory_exhausted();
	return items;
}

void memory_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}
