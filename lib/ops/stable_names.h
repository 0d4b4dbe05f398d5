/* Takes out of names what changes when code is only moved or compiled again. */
#ifndef OPS_STABLE_NAMES_H
#define OPS_STABLE_NAMES_H

#include "profile/profile.h"

/*
 * Drops a compiler's suffixes, such as `.isra.0` and `.cold`, and the directory of a position. Its
 * line goes too, unless `keeps_lines`. The first `roots` frames of each stack stay as they are.
 */
void profile_stabilize_names(struct profile *profile, uint32_t roots, bool keeps_lines);

#endif
