/* Cuts a profile down to its heaviest call paths. */
#ifndef OPS_TRIM_H
#define OPS_TRIM_H

#include "profile/profile.h"

/* A node stays if its parent stays and it passes every rule. A rule of zero passes all. */
struct trim_rules {
	uint64_t max_nodes;
	bool keep_ties;   /* max_nodes keeps every node as large as the last */
	weight threshold; /* percent of the parent, to be exceeded */
	weight min_percent, min_count;
	uint64_t max_depth;
	const char *stub;       /* the child that gets what is cut under a node */
	bool into_parent, drop; /* or the node itself does, or nothing */
};

struct trim_summary {
	uint64_t kept, cut; /* nodes; a cut one stands for all below it */
	weight cut_size, total_size;
};

/* Trims a sorted profile, and leaves it unsorted. */
struct trim_summary profile_trim(struct profile *profile, const struct trim_rules *rules);

#endif
