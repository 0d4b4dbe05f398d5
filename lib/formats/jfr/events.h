/* Weighs a chunk's events, and adds their stacks. */
#ifndef FORMATS_JFR_EVENTS_H
#define FORMATS_JFR_EVENTS_H

#include "formats/jfr/chunk.h"
#include "formats/jfr/jfr.h"

/* What a user can ask for, in order of preference. */
enum jfr_event { JFR_CPU, JFR_WALL, JFR_ALLOC, JFR_LOCK, JFR_EVENTS };

struct jfr_event_names {
	const char *name;
	const char *type, *unit; /* empty for plain samples */
};

extern const struct jfr_event_names jfr_event_names[JFR_EVENTS];

/* How many events had a stack that lacks its root end, or that is in no pool. */
struct jfr_losses {
	uint64_t truncated, missing;
};

/* What some chunks held of one event. */
struct jfr_sum {
	struct profile stacks; /* empty if the event could not be the one that is kept */
	uint64_t count;
	struct jfr_losses losses;
};

/* All zeros is empty. */
struct jfr_sums {
	struct jfr_sum events[JFR_EVENTS];
	struct tallies others; /* events with stacks, by type, in chunks that had none of ours */
};

/* Adds the stored chunk to `sums`. `wanted` is as in a parser. */
MUST_CHECK bool jfr_sum_chunk(struct jfr_chunk *chunk, const struct jfr_options *options,
                              const struct string_list *wanted, struct jfr_sums *sums,
                              struct error *error);

void jfr_sums_release(struct jfr_sums *sums);

#endif
