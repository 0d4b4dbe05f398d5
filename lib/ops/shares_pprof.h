/* Counts the sites or calls of pprof profiles, which need the lines that stacks of names lack. */
#ifndef OPS_SHARES_PPROF_H
#define OPS_SHARES_PPROF_H

#include "formats/pprof/reader.h"
#include "formats/pprof/types.h"
#include "ops/shares.h"

struct line_counter {
	struct shares *shares;
	const struct job *job;
	struct error *advice; /* gets any advice of column_advise() */
	struct column column;
	struct agreement agreement;

	/* These are about the profile being read. */
	const Wire__Profile *wire;
	uint32_t *strings; /* for each string, its index among those of `shares`, or NO_ID */
	int64_t factor;
	ARRAY(struct key_line) key;
};

void line_counter_init(struct line_counter *counter, struct shares *shares, const struct job *job,
                       struct error *advice);

/* Its context is the counter. */
MUST_CHECK pprof_consumer line_counter_add;

void line_counter_release(struct line_counter *counter);

#endif
