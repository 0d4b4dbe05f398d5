#include "formats/pprof/model.h"

#include "base/scan.h"

#define MAPPING_ROUNDING 0x1000

void pprof_init(struct pprof *pprof)
{
	*pprof = (struct pprof){ 0 };
	interner_add(&pprof->strings, SPAN(""));
	interner_add(&pprof->label_sets, SPAN(""));
}

void pprof_release(struct pprof *pprof)
{
	interner_release(&pprof->strings);
	interner_release(&pprof->functions);
	interner_release(&pprof->locations);
	interner_release(&pprof->samples);
	interner_release(&pprof->label_sets);
	interner_release(&pprof->mapping_keys);
	ARRAY_RELEASE(pprof->mappings);
	ARRAY_RELEASE(pprof->types);
	ARRAY_RELEASE(pprof->values);
	ARRAY_RELEASE(pprof->comments);
	free(pprof->order);
}

uint32_t pprof_add_mapping(struct pprof *pprof, const struct pprof_mapping *mapping)
{
	const uint64_t key[] = {
		(mapping->limit - mapping->start + MAPPING_ROUNDING - 1) / MAPPING_ROUNDING,
		mapping->offset,
		mapping->build_id ? mapping->build_id : mapping->file,
		pprof->keeps_addresses ? mapping->file : 0,
		pprof->keeps_addresses ? mapping->start : 0,
	};
	uint32_t index = interner_add_bytes(&pprof->mapping_keys, key, sizeof key);

	if (index == pprof->mappings.count)
		ARRAY_PUSH(pprof->mappings, *mapping);
	return index + 1;
}

uint32_t pprof_add_location(struct pprof *pprof, const struct pprof_location *location,
                            const struct pprof_line *lines, size_t count, struct buffer *scratch)
{
	buffer_set(scratch, (struct span){ (const char *)location, sizeof *location });
	buffer_add_bytes(scratch, lines, count * sizeof *lines);
	return interner_add(&pprof->locations, buffer_span(scratch)) + 1;
}

/* The values of one key keep their order, for which `zero` holds each label's position. */
static int compare_labels(const void *first, const void *second)
{
	const struct pprof_label *a = first, *b = second;

	if (!a->text != !b->text)
		return a->text ? -1 : 1;
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->zero, b->zero);
}

uint32_t pprof_add_labels(struct pprof *pprof, struct pprof_label *labels, size_t count)
{
	for (size_t i = 0; i < count; i++)
		labels[i].zero = (uint32_t)i;
	memory_sort(labels, count, sizeof *labels, compare_labels);
	for (size_t i = 0; i < count; i++)
		labels[i].zero = 0;
	return count ? interner_add_bytes(&pprof->label_sets, labels, count * sizeof *labels) : 0;
}

size_t pprof_batch_add(struct pprof_batch *batch, struct interner *set)
{
	struct span records[HASH_BATCH];
	size_t count = batch->count;

	if (!count)
		return 0;
	memset(buffer_reserve(&batch->bytes, SCAN_SLACK), 0, SCAN_SLACK);
	for (size_t i = 0, start = 0; i < count; start = batch->ends[i++])
		records[i] = (struct span){ batch->bytes.data + start, batch->ends[i] - start };
	interner_add_all(set, records, count, batch->indexes);
	batch->count = batch->bytes.size = 0;
	return count;
}

int64_t *pprof_sample_values(struct pprof *pprof, uint32_t index)
{
	size_t first = index * pprof->types.count;

	while (pprof->values.count < first + pprof->types.count)
		ARRAY_PUSH(pprof->values, 0);
	return pprof->values.items + first;
}

bool pprof_add_sample(struct pprof *pprof, struct span record, const int64_t *values,
                      struct error *error)
{
	int64_t *sums = pprof_sample_values(pprof, interner_add(&pprof->samples, record));

	for (size_t i = 0; i < pprof->types.count; i++)
		if (!pprof_accumulate(&sums[i], values[i], 1, error))
			return false;
	return true;
}

void pprof_seal_samples(struct pprof *pprof)
{
	hash_release(&pprof->samples.index);
}

struct pprof_samples pprof_take_samples(struct pprof *pprof)
{
	struct pprof_samples samples;

	pprof_seal_samples(pprof);
	samples = (struct pprof_samples){ pprof->samples, pprof->values.items };
	pprof->samples = (struct interner){ 0 };
	memset(&pprof->values, 0, sizeof pprof->values);
	return samples;
}

void pprof_samples_release(struct pprof_samples *samples)
{
	interner_release(&samples->records);
	free(samples->values);
}

bool pprof_accumulate(int64_t *sum, int64_t value, int64_t factor, struct error *error)
{
	return (!__builtin_mul_overflow(value, factor, &value) &&
	        !__builtin_add_overflow(*sum, value, sum)) ||
	       FAIL(error,
	            "a sum overflows the 64-bit integers of pprof; merge fewer profiles, or use a coarser unit");
}
