#include "formats/pprof/sample_order.h"

#include "base/sort.h"

#define AHEAD ((size_t)8)

struct packing {
	unsigned bits, per_key;
};

/* A record is its labels and then its locations, leaf first, so it is read from the end. */
static void set_sample_keys(const void *context, struct sort_item *items, size_t count,
                            size_t level)
{
	const struct packing *packing = context;
	size_t first = level * packing->per_key, end = first + packing->per_key;

	for (size_t i = 0; i < count; i++) {
		const struct span *record = items[i].thing;
		const uint32_t *words = (const void *)record->data;
		size_t size = record->size / sizeof *words;
		uint64_t key = 0;

		if (i + 2 * AHEAD < count) {
			const struct span *soon = items[i + AHEAD].thing;

			PREFETCH(items[i + 2 * AHEAD].thing);
			PREFETCH(span_end(*soon) - MIN(soon->size, end * sizeof *words));
		}
		for (size_t at = first; at < end; at++)
			key = key << packing->bits |
			      (at < size ? (uint64_t)words[size - 1 - at] + 1 : 0);
		items[i].key = key << 1 | (end < size);
	}
}

void pprof_order_samples(struct pprof *pprof, unsigned threads)
{
	uint64_t largest = (uint64_t)MAX(interner_count(&pprof->locations),
	                                 interner_count(&pprof->label_sets)) +
	                   1;
	struct packing packing = { .bits = 64 - (unsigned)__builtin_clzll(largest) };

	packing.per_key = 63 / packing.bits;
	pprof_seal_samples(pprof);
	pprof->order = sort_spans_by(pprof->samples.strings.items, interner_count(&pprof->samples),
	                             set_sample_keys, &packing, threads);
}
