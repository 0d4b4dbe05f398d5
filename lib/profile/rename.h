/* Rewrites names, working on each distinct one once. */
#ifndef PROFILE_RENAME_H
#define PROFILE_RENAME_H

#include "profile/profile.h"

struct renaming;

/* Calls renaming_add() for each frame that `name` becomes, root first. False stops the work. */
typedef bool rename_fn(void *context, struct renaming *renaming, struct span name);

void renaming_add(struct renaming *renaming, struct span name);

/*
 * Renames all but the first `roots` frames of each stack. Leaves the profile unsorted, or unchanged
 * and false if `rename` fails.
 */
bool profile_rename(struct profile *profile, uint32_t roots, rename_fn *rename, void *context);

#endif
