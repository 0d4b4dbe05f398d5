/* Finds the function that sets each group apart, in time proportional to the profile. */
#ifndef OPS_EXCESS_H
#define OPS_EXCESS_H

#include "ops/groups.h"

/* `owners` has the group of each stack. The groups must have their totals. */
void find_excesses(struct groups *groups, const struct profile *profile, const uint32_t *owners,
                   const struct group_options *options);

#endif
