/* Sums folded inputs of any size, spilling sorted runs to a temporary file when memory is short. */
#ifndef OPS_MERGE_H
#define OPS_MERGE_H

#include "base/parallel.h"
#include "ops/sorted.h"
#include "profile/profile.h"

struct merge_options {
	bool label_files, sorted;
	weight normalize;    /* the total that each input is scaled to; 0 for none */
	uint64_t max_memory; /* 0 for half of what the process may use */
};

struct merge {
	const struct job *job;
	struct merge_options options;
	struct profile profile; /* the result, if there are no runs */
	struct unit unit;       /* of the result, unless the inputs are streamed */
	bool had_no_input;
	struct sorted_inputs inputs; /* if they are */
	ARRAY(struct run) runs;
	struct output spill;   /* open once it has a name */
	weight total, spilled; /* of the weights in it, and of their absolute values */
	pthread_mutex_t mutex; /* guards all that while the input is read */
	atomic_uint_least64_t limit;
};

void merge_init(struct merge *merge, const struct job *job, struct merge_options options);

/* Reads until one more pass gives the result. Without `sorted`, all bad input is found here. */
MUST_CHECK bool merge_read(struct merge *merge, struct error *error);

MUST_CHECK bool merge_write(struct merge *merge, struct output *output, struct error *error);

void merge_release(struct merge *merge);

#endif
