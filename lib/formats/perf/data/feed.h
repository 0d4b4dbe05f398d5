/*
 * Follows a recording's records in order of time, and hands out its samples in batches. Each comes
 * with its thread and its memory as they were then, so that any worker can find its stack.
 */
#ifndef FORMATS_PERF_DATA_FEED_H
#define FORMATS_PERF_DATA_FEED_H

#include "formats/perf/data/machine.h"
#include "formats/perf/data/sample.h"
#include "formats/perf/data/sorter.h"

struct placed_sample {
	struct perf_sample fields;
	const struct attr *event; /* in a group, it may be another than the one that was sampled */
	const struct task *task;
	struct address_space user, kernel;
	struct span deferred_chain;
};

/* All zeros is an empty batch. It keeps alive all that its samples point to. */
struct sample_batch {
	ARRAY(struct placed_sample) samples;
	ARRAY(struct block *) blocks;
	ARRAY(struct range_map) maps;
	uint32_t user_version, kernel_version; /* of the last that were kept */
};

struct feed {
	struct sorter sorter;
	struct machine machine;
	struct metadata *metadata;
	bool is_over;

	uint64_t start, latest; /* the times of the first sample, and of the latest */
	uint32_t events_met;
	struct interner counter_keys;
	ARRAY(uint64_t) counter_values;
	ARRAY(struct waiting_samples) waiting; /* by thread */

	uint64_t lost_records, lost_samples, strays; /* the last are samples of no known event */
};

void feed_init(struct feed *feed, struct modules *modules, const struct origin *origins,
               size_t count);

/* Empties the batch, and fills it. It stays empty only at the end. */
MUST_CHECK bool feed_next(struct feed *feed, struct sample_batch *batch, struct error *error);

/* Neither this nor the next may run beside feed_next(), and all batches are released first. */
void sample_batch_release(struct sample_batch *batch);
void feed_release(struct feed *feed);

#endif
