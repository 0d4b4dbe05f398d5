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
	bool into_parent, drop; /* instead, add what is cut to the node, or discard it */
};

struct trim_summary {
	uint64_t kept, cut; /* nodes; a cut one stands for all below it */
	weight cut_size, total_size;
};

/* What becomes of one stack. */
struct trim_verdict {
	uint32_t depth; /* this many frames stay, from the root */
	bool adds_stub; /* after them */
	bool drops;     /* nothing is left of it */
};

/*
 * Fills in a verdict for each of `stacks`, which were all in the profile when it was sorted. Stacks
 * of no weight may be among them: their nodes pass the rules as any others do, but come last.
 */
struct trim_summary trim_decide(struct profile *profile, const struct trim_rules *rules,
                                struct stack *const *stacks, size_t count,
                                struct trim_verdict *verdicts);

/* Trims a sorted profile, and leaves it unsorted. */
struct trim_summary profile_trim(struct profile *profile, const struct trim_rules *rules);

#endif
