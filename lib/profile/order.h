/* The order of folded text: by the bytes of the stack, so `a` < `a.x` < `a;b`. */
#ifndef PROFILE_ORDER_H
#define PROFILE_ORDER_H

#include "profile/profile.h"

/*
 * Sorts the stacks, sums equal ones and drops those of no weight. Every stack then reads back as
 * itself: one with no frames becomes `[empty]`, a leaf with no name `[unknown]`, and a root that
 * would start a comment gets `#_`. A timeline keeps its order, and only equal neighbours are
 * summed.
 *
 * A stack that is summed into another stays readable, and takes that one's series.
 *
 * Returns false, though sorted, if a sum is outside the range of int64.
 */
bool profile_sort(struct profile *profile, struct error *error);

/* The same for sums that are not final, and so may have any size. */
void profile_sort_partial(struct profile *profile);

/* The same, but stacks of no weight stay. */
void profile_sort_with_zeros(struct profile *profile);

/* The name for a root that no reader would take for a byte order mark, a comment or nothing. */
uint32_t profile_safe_root(struct profile *profile, uint32_t frame, bool alone);

#define SUM_TOO_LARGE "overflows a 64-bit integer; scale the input down with folded-filter --scale"

#endif
