/*
 * Compares the groups of a profile, which are its root frames. A function's excess in a group is
 * its total there, less what it would weigh at its median share in the other groups.
 */
#ifndef OPS_GROUPS_H
#define OPS_GROUPS_H

#include "base/pattern.h"
#include "profile/profile.h"
#include "read/job.h"

struct group {
	struct span name;
	weight total;
	int64_t start; /* if the groups are slices of time */

	/* About the function that sets it apart. Without one, the name is empty and the rest 0. */
	struct span function;
	weight value, excess;
	double usual_share, mean_share; /* the median and the mean in the other groups, of 1 */
	bool stands_out;                /* see ops/odd_groups.h */
};

struct groups {
	ARRAY(struct group) list; /* by name, with numbers in numeric order */
	struct interner names;
	weight total;
	int64_t step;    /* if all are slices of time, the longest that fits their starts; else 0 */
	bool follows;    /* every group has the same function */
	bool all_differ; /* most groups differ from the others by more than chance */
};

struct group_options {
	struct pattern *key;   /* may be NULL; its capture in a root is the name of the group */
	const bool *followed;  /* may be NULL; flags the names to follow as one function */
	struct span follow_as; /* what to call that function */
};

/* The profile must be sorted. Fails if a weight is negative, or if the key matches no root. */
MUST_CHECK bool groups_init(struct groups *groups, const struct profile *profile,
                            const struct group_options *options, const struct job *job,
                            struct error *error);

#endif
