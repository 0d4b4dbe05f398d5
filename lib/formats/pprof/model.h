/*
 * A pprof profile under construction, with nothing lost and nothing stored twice. Each entry is a
 * record interned by its bytes, so the records have no padding. Strings are indexes into `strings`;
 * other references are ids, which are one more than an index, with 0 for none.
 */
#ifndef FORMATS_PPROF_MODEL_H
#define FORMATS_PPROF_MODEL_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/interner.h"

struct pprof_type {
	uint32_t name, unit;
};

struct pprof_mapping {
	uint64_t start, limit, offset;
	uint32_t file, build_id;
	bool has_functions, has_filenames, has_line_numbers, has_inline_frames;
};

struct pprof_function {
	int64_t start_line;
	uint32_t name, system_name, file, zero;
};

struct pprof_line {
	int64_t line, column;
	uint32_t function, zero;
};

struct pprof_location {
	uint64_t address;
	uint32_t mapping, is_folded;
	struct pprof_line lines[]; /* innermost first */
};

struct pprof_label {
	int64_t number;
	uint32_t key, text, unit, zero;
};

struct pprof_sample {
	uint32_t labels;      /* an index into `label_sets` */
	uint32_t locations[]; /* leaf first */
};

struct pprof {
	struct interner strings, functions, locations, samples;
	struct interner label_sets; /* arrays of labels; the first is empty */
	struct interner mapping_keys;
	ARRAY(struct pprof_mapping) mappings;
	ARRAY(struct pprof_type) types;
	ARRAY(int64_t) values; /* for each sample, one of each type */
	uint32_t *order; /* the indexes of the samples, as they are to be written; may be NULL */
	ARRAY(uint32_t) comments;
	struct pprof_type period_type;
	int64_t period, time_nanos, duration_nanos;
	uint32_t drop_frames, keep_frames, default_type, doc_url;
	bool keeps_addresses; /* see pprof_add_mapping() */
};

void pprof_init(struct pprof *pprof);
void pprof_release(struct pprof *pprof);

static inline struct span pprof_string(const struct pprof *pprof, uint32_t index)
{
	return interner_get(&pprof->strings, index);
}

/* Each of these returns the id of an equal entry if there is one, and otherwise adds it. */

/*
 * Mappings are equal by build id (else file), offset, and size rounded up to 4 KiB. If the profile
 * keeps its addresses, they must have the same file and start as well.
 */
uint32_t pprof_add_mapping(struct pprof *pprof, const struct pprof_mapping *mapping);

static inline uint32_t pprof_add_function(struct pprof *pprof, struct pprof_function function)
{
	return interner_add_bytes(&pprof->functions, &function, sizeof function) + 1;
}

/* The lines of `location` are not read. `scratch` is overwritten. */
uint32_t pprof_add_location(struct pprof *pprof, const struct pprof_location *location,
                            const struct pprof_line *lines, size_t count, struct buffer *scratch);

/* The index of this set of labels, which are put in order of their keys. */
uint32_t pprof_add_labels(struct pprof *pprof, struct pprof_label *labels, size_t count);

/* Records, one after another, that are looked up together since that is faster. */
struct pprof_batch {
	struct buffer bytes;
	size_t count;
	size_t ends[HASH_BATCH];
	uint32_t indexes[HASH_BATCH];
};

/* Appends a sample of `depth` locations, for the caller to fill. */
static inline struct pprof_sample *pprof_batch_sample(struct pprof_batch *batch, size_t depth)
{
	size_t size = sizeof(struct pprof_sample) + depth * sizeof(uint32_t);
	void *sample = buffer_reserve(&batch->bytes, size);

	batch->bytes.size += size;
	return sample;
}

/* Ends the record being appended to `bytes`. True if the batch is now full. */
static inline bool pprof_batch_end_record(struct pprof_batch *batch)
{
	batch->ends[batch->count++] = batch->bytes.size;
	return batch->count == HASH_BATCH;
}

/* Adds the records to `set` and fills `indexes`. Empties the batch, and returns how many it had. */
size_t pprof_batch_add(struct pprof_batch *batch, struct interner *set);

/* The values of the sample at `index`; a new one has zeros. */
int64_t *pprof_sample_values(struct pprof *pprof, uint32_t index);

/* The number of locations in a sample's record. */
static inline size_t pprof_sample_depth(struct span record)
{
	return (record.size - sizeof(struct pprof_sample)) / sizeof(uint32_t);
}

/* Adds one value of each type to the sample with this record. Fails if a sum overflows. */
MUST_CHECK bool pprof_add_sample(struct pprof *pprof, struct span record, const int64_t *values,
                                 struct error *error);

/* Keeps the samples so far apart from all that are added later, even from equal ones. */
void pprof_seal_samples(struct pprof *pprof);

struct pprof_samples {
	struct interner records;
	int64_t *values;
};

/* Moves all samples out, so that they can be changed and added again. */
struct pprof_samples pprof_take_samples(struct pprof *pprof);
void pprof_samples_release(struct pprof_samples *samples);

/* Adds value * factor to `*sum`, unless that leaves the range of int64. */
MUST_CHECK bool pprof_accumulate(int64_t *sum, int64_t value, int64_t factor, struct error *error);

#endif
