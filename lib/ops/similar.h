/* How alike two profiles are: the weighted Jaccard index of their shares. */
#ifndef OPS_SIMILAR_H
#define OPS_SIMILAR_H

#include "ops/shares.h"

/* Sets `*score`, from 0 to 1. Fails if the two cannot be compared. */
MUST_CHECK bool similarity(const struct shares *base, const struct shares *other, double *score,
                           struct error *error);

/* Returns true if `score` reaches `threshold`, allowing for rounding in the sums. */
bool similarity_reaches(double score, double threshold);

/* Appends a table of the `count` keys whose shares differ most. */
void similarity_explain(const struct shares *base, const struct shares *other, size_t count,
                        struct buffer *out);

#endif
