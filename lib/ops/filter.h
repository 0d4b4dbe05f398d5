/* Selects and reshapes stacks by their frames. */
#ifndef OPS_FILTER_H
#define OPS_FILTER_H

#include "base/pattern.h"
#include "base/string_list.h"
#include "read/job.h"

/* In the order that they apply. */
enum filter_step {
	FILTER_FOCUS,
	FILTER_IGNORE,
	FILTER_HIDE,
	FILTER_FROM,
	FILTER_UNTIL,
	FILTER_RENAME,
	FILTER_STEPS
};

struct filter {
	struct string_list sources[FILTER_STEPS];
	bool squash, reverse;
	ARRAY(struct pattern *) patterns[FILTER_STEPS];
};

/* Makes the patterns from their sources. They last as long as the program. */
MUST_CHECK bool filter_compile(struct filter *filter, struct error *error);

/* Leaves the profile unsorted, and a note for the job about each pattern that matches no frame. */
MUST_CHECK bool filter_apply(const struct filter *filter, const struct job *job,
                             struct profile *profile, struct error *error);

/* Sets `*matches` to a flag for each name of the profile, for the caller to free in any case. */
MUST_CHECK bool profile_match(const struct profile *profile, struct pattern *pattern,
                              bool **matches, struct error *error);

#endif
