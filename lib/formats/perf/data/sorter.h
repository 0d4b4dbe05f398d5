/*
 * Puts the kernel's records in order of time, holding as few of them as it can.
 *
 * perf empties one buffer for each CPU in turn, and then marks the end of the round. No later round
 * can have a record from before the newest of the round before. A file without those marks is read
 * through once ahead, to learn how early its remaining records are at each step.
 */
#ifndef FORMATS_PERF_DATA_SORTER_H
#define FORMATS_PERF_DATA_SORTER_H

#include "formats/perf/data/metadata.h"
#include "formats/perf/data/stream.h"

struct record {
	struct span bytes; /* empty at the end */
	struct block *block;
	uint64_t time; /* 0 if it has none */
};

struct sorter {
	struct metadata *metadata;
	struct block *pool;
	ARRAY(struct lane) lanes; /* one for each origin */
	ARRAY(struct run) runs;   /* a heap */
	uint64_t run_count;
	uint64_t limit; /* records up to this time may go */
	size_t credit;  /* bytes that have gone since the last step */
	struct block *spent;
	bool is_read, was_cut;
};

/* The records that perf itself writes go to `metadata`. */
void sorter_init(struct sorter *sorter, struct metadata *metadata, const struct origin *origins,
                 size_t count);

/* To keep the record beyond the next call, become a user of its block. Ties keep their order. */
MUST_CHECK bool sorter_next(struct sorter *sorter, struct record *record, struct error *error);

/* Nothing else may still use a block. */
void sorter_release(struct sorter *sorter);

#endif
