/* The one driver that reads every format. */
#ifndef READ_READER_H
#define READ_READER_H

#include "profile/names.h"
#include "read/format.h"

/* For each series of stacks, what its weights must be multiplied by. */
struct factors {
	int64_t *items;
	size_t count, capacity;
	bool are_all_one;
};

struct read_plan {
	const struct format *format; /* may be NULL if there are `others` */
	const void *options;         /* for `format`; NULL for its defaults */
	/*
	 * May be NULL. More formats to read, with their defaults, up to a NULL. The first also
	 * takes what no probe recognises.
	 */
	const struct format *const *others;
	struct sample_options samples;
	struct name_options names;
	struct unit unit;  /* if it is known, the user has declared it for every input */
	bool takes_diffs;  /* if all inputs have two columns, the profile compares them */
	size_t chunk_size; /* 0 for the usual; tests set it to move the cuts */

	/*
	 * May be NULL. Called between chunks with one of `workers` partial profiles, which it may
	 * empty to save memory. The stacks that it takes are not yet weighed: see `factors`.
	 */
	bool (*spill)(void *context, struct profile *part, unsigned workers, struct error *error);
	void *spill_context;
	struct factors *factors; /* may be NULL; is filled in, for the caller to release */
};

/*
 * Reads the job's files into an empty profile, sets its unit, and leaves it unsorted. The result,
 * the notes and which error is reported (the first in the input) do not depend on the threads.
 */
MUST_CHECK bool read_profile(const struct job *job, const struct read_plan *plan,
                             struct profile *profile, struct error *error);

#endif
