/* Weights by function. A function that recurs in a stack counts once for it. */
#ifndef OPS_RANK_H
#define OPS_RANK_H

#include "profile/profile.h"

struct function_weights {
	weight self, total;
};

struct ranked {
	struct span name;
	struct function_weights now, before;
	weight key, tie_break; /* set by the caller before ranking_sort() */
};

/* One column of the profile as a whole. */
struct ranked_profile {
	weight total;
	weight size; /* what shares are of: the total, but see ranking_allow_for_signs() */
	struct unit unit;
};

struct ranking {
	ARRAY(struct ranked) rows; /* the functions that have any weight */
	struct ranked_profile now, before;
	bool has_negative; /* some stack has a negative weight */
};

enum rank_scope { RANK_ALL, RANK_CALLERS, RANK_CALLEES };

/*
 * Ranks every function, or only the direct callers or callees of the names flagged in `matches`.
 * Their self is then the weight in which that call is the last of the stack. Rows borrow their
 * names from the profile, which need not be sorted.
 */
void ranking_init(struct ranking *ranking, const struct profile *profile, enum rank_scope scope,
                  const bool *matches);

/* With negative weights, makes shares be of the sum of absolute weights. May sort the profile. */
void ranking_allow_for_signs(struct ranking *ranking, struct profile *profile);

/* Sorts by key and tie break, both descending, and then by name. */
void ranking_sort(struct ranking *ranking);

void ranking_release(struct ranking *ranking);

/* How a share moved, in percentage points, from `before` in the old profile to `now` in the new. */
weight ranking_change(const struct ranking *ranking, weight before, weight now);

#endif
