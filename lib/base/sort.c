#include "base/sort.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "base/word.h"

#define BLOCK 32
#define INSERTION_LIMIT 12
/* A range of this many items is worth handing to another thread. */
#define SHARE_FROM 2048
#define KEY_GRAIN 8192
#define SPAN_KEY_BYTES 7
#define AHEAD ((size_t)8)

struct range {
	struct sort_item *items;
	size_t count, level;
	bool has_keys;
};

static sort_keys_fn set_span_keys;

struct ranges {
	ARRAY(struct range) waiting;
};

struct sorter {
	struct sort_item *items;
	sort_keys_fn *set_keys;
	const void *context;
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	struct ranges shared;
	unsigned busy;
};

static ALWAYS_INLINE void prefetch_spans(const struct sort_item *items, size_t at, size_t count,
                                         size_t offset)
{
	if (at + 2 * AHEAD < count) {
		PREFETCH(items[at + 2 * AHEAD].thing);
		PREFETCH(span_after(*(struct span *)items[at + AHEAD].thing, offset).data);
	}
}

static void defer(struct sorter *sorter, struct ranges *own, struct range range)
{
	if (range.count >= SHARE_FROM) {
		pthread_mutex_lock(&sorter->mutex);
		ARRAY_PUSH(sorter->shared.waiting, range);
		pthread_cond_signal(&sorter->changed);
		pthread_mutex_unlock(&sorter->mutex);
	} else if (range.count > 1) {
		ARRAY_PUSH(own->waiting, range);
	}
}

/* Items that tie on this level go on to the next, if there is one. */
static void defer_tie(struct sorter *sorter, struct ranges *own, struct sort_item *items,
                      size_t count, size_t level)
{
	if (count > 1 && items[0].key & SORT_MORE)
		defer(sorter, own, (struct range){ items, count, level + 1, false });
}

static void sort_by_insertion(struct sorter *sorter, struct ranges *own, struct range range)
{
	struct sort_item *items = range.items;

	for (size_t i = 1; i < range.count; i++) {
		struct sort_item item = items[i];
		size_t at = i;

		for (; at && items[at - 1].key > item.key; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
	for (size_t first = 0, end = 1; end <= range.count; end++) {
		if (end < range.count && items[end].key == items[first].key)
			continue;
		defer_tie(sorter, own, items + first, end - first, range.level);
		first = end;
	}
}

/* The median of three keys at random, so that no input is reliably slow. */
static uint64_t choose_pivot(struct range range, bool *recurs)
{
	uint64_t random = (hash_seed ^ (uintptr_t)range.items ^ range.count) * 0x9e3779b97f4a7c15U;
	uint64_t third = range.count / 3, offset = (random >> 32) * third >> 32;
	uint64_t a = range.items[offset].key, b = range.items[offset + third].key;
	uint64_t c = range.items[offset + 2 * third].key;

	*recurs = a == b || b == c || a == c;
	return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

static inline void swap(struct sort_item *a, struct sort_item *b)
{
	struct sort_item item = *a;

	*a = *b;
	*b = item;
}

/* A bit for each item of a block whose key is above `limit`. */
static inline uint32_t above(const struct sort_item *block, uint64_t limit)
{
	uint32_t bits = 0;

#pragma GCC unroll 32
	for (size_t i = BLOCK; i--;)
		bits = 2 * bits + (limit < block[i].key);
	return bits;
}

/* Moves the keys of at most `limit` to the front, and counts them. No branch depends on one key. */
static size_t partition(struct sort_item *items, size_t count, uint64_t limit)
{
	struct sort_item *front = items, *back = items + count;
	uint32_t front_strays = 0, back_strays = 0; /* in the block at each end */

	while (back - front >= 2 * BLOCK) {
		front_strays = front_strays ? front_strays : above(front, limit);
		back_strays = back_strays ? back_strays : ~above(back - BLOCK, limit);
		for (; front_strays && back_strays;
		     front_strays &= front_strays - 1, back_strays &= back_strays - 1)
			swap(front + __builtin_ctz(front_strays),
			     back - BLOCK + __builtin_ctz(back_strays));
		front += front_strays ? 0 : BLOCK;
		back -= back_strays ? 0 : BLOCK;
	}
	for (struct sort_item *item = front; item < back; item++) {
		bool goes_front = item->key <= limit;

		swap(item, front);
		front += goes_front;
	}
	return (size_t)(front - items);
}

static bool all_tie(struct range range)
{
	size_t same = 1;

	while (same < range.count && range.items[same].key == range.items[0].key)
		same++;
	return same == range.count;
}

static void split(struct sorter *sorter, struct ranges *own, struct range range)
{
	struct sort_item *items = range.items;
	bool recurs;
	uint64_t pivot = choose_pivot(range, &recurs);
	size_t greater = partition(items, range.count, pivot), equal = greater;

	/* Ties are worth a second pass only if there seem to be many. */
	if (recurs)
		equal = pivot ? partition(items, greater, pivot - 1) : 0;
	defer(sorter, own,
	      (struct range){ items + greater, range.count - greater, range.level, true });
	defer(sorter, own, (struct range){ items, equal, range.level, true });
	defer_tie(sorter, own, items + equal, greater - equal, range.level);
}

/* Names often share a long prefix, and one pass over them finds where it ends. */
static size_t last_tied_level(const struct sorter *sorter, struct range range)
{
	const struct span *first = range.items[0].thing;
	size_t known = (range.level + 1) * SPAN_KEY_BYTES, shared;

	if (sorter->set_keys != set_span_keys || range.count < 2 ||
	    !(range.items[0].key & SORT_MORE))
		return range.level;
	shared = first->size - 1;
	for (size_t i = 1; i < range.count && shared >= known + SPAN_KEY_BYTES; i++) {
		const struct span *other = range.items[i].thing;
		size_t same = known;

		prefetch_spans(range.items, i, range.count, known);
		shared = MIN(shared, other->size - 1);
		while (same + SPAN_KEY_BYTES <= shared &&
		       memcmp(first->data + same, other->data + same, SPAN_KEY_BYTES) == 0)
			same += SPAN_KEY_BYTES;
		shared = same;
	}
	return MAX(shared, known) / SPAN_KEY_BYTES - 1;
}

static void sort_range(struct sorter *sorter, struct ranges *own, struct range range)
{
	for (;;) {
		if (!range.has_keys)
			sorter->set_keys(sorter->context, range.items, range.count, range.level);
		if (all_tie(range))
			defer_tie(sorter, own, range.items, range.count,
			          last_tied_level(sorter, range));
		else if (range.count <= INSERTION_LIMIT)
			sort_by_insertion(sorter, own, range);
		else
			split(sorter, own, range);
		if (!own->waiting.count)
			return;
		range = own->waiting.items[--own->waiting.count];
	}
}

static void sort_shared_ranges(void *context, unsigned worker)
{
	struct sorter *sorter = context;
	struct ranges own = { 0 };

	(void)worker;
	pthread_mutex_lock(&sorter->mutex);
	while (sorter->shared.waiting.count || sorter->busy) {
		struct range range;

		if (!sorter->shared.waiting.count) {
			pthread_cond_wait(&sorter->changed, &sorter->mutex);
			continue;
		}
		range = sorter->shared.waiting.items[--sorter->shared.waiting.count];
		sorter->busy++;
		pthread_mutex_unlock(&sorter->mutex);
		sort_range(sorter, &own, range);
		pthread_mutex_lock(&sorter->mutex);
		sorter->busy--;
	}
	pthread_cond_broadcast(&sorter->changed);
	pthread_mutex_unlock(&sorter->mutex);
	ARRAY_RELEASE(own.waiting);
}

static void set_first_keys(void *context, size_t first, size_t end)
{
	const struct sorter *sorter = context;

	sorter->set_keys(sorter->context, sorter->items + first, end - first, 0);
}

void sort_items(struct sort_item *items, size_t count, sort_keys_fn *set_keys, const void *context,
                unsigned threads)
{
	struct sorter sorter = {
		.items = items,
		.set_keys = set_keys,
		.context = context,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};

	parallel_for(threads, count, KEY_GRAIN, set_first_keys, &sorter);
	ARRAY_PUSH(sorter.shared.waiting, (struct range){ items, count, 0, true });
	parallel_run((unsigned)MIN(threads, count / SHARE_FROM), sort_shared_ranges, &sorter);
	ARRAY_RELEASE(sorter.shared.waiting);
}

/* Seven bytes, then how many of them are real, since a name may end in NULs. */
static void set_span_keys(const void *context, struct sort_item *items, size_t count, size_t level)
{
	(void)context;
	for (size_t i = 0; i < count; i++) {
		struct span rest =
			span_after(*(struct span *)items[i].thing, level * SPAN_KEY_BYTES);
		size_t size = MIN(rest.size, SPAN_KEY_BYTES);
		uint64_t key = size << 1 | (rest.size > size);

		if (rest.size > size)
			key |= __builtin_bswap64(word_load(rest.data)) & ~(uint64_t)0xff;
		else
			for (size_t at = 0; at < size; at++)
				key |= (uint64_t)(uint8_t)rest.data[at] << (56 - 8 * at);
		items[i].key = key;
		prefetch_spans(items, i, count, level * SPAN_KEY_BYTES);
	}
}

uint32_t *sort_spans_by(const struct span *spans, size_t count, sort_keys_fn *set_keys,
                        const void *context, unsigned threads)
{
	struct sort_item *items = memory_alloc(count, sizeof *items);
	uint32_t *order = memory_alloc(count, sizeof *order);

	for (size_t i = 0; i < count; i++)
		items[i].thing = (void *)&spans[i];
	sort_items(items, count, set_keys, context, threads);
	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)((const struct span *)items[i].thing - spans);
	free(items);
	return order;
}

uint32_t *sort_spans(const struct span *spans, size_t count, unsigned threads)
{
	return sort_spans_by(spans, count, set_span_keys, NULL, threads);
}
