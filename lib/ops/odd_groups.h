/* Decides which groups stand out. Every group has some excess, if only by the luck of sampling. */
#ifndef OPS_ODD_GROUPS_H
#define OPS_ODD_GROUPS_H

#include "ops/groups.h"

/* Sets `all_differ`, and each `stands_out`, in the groups of this profile. */
void mark_odd_groups(struct groups *groups, const struct profile *profile);

#endif
