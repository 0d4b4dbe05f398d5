/*
 * Finds the frames of names that recur. Hashing all of a name costs more than comparing it, so the
 * cache is indexed by a sample of each name, and names that share a slot fall back on the profile's
 * own table.
 */
#ifndef PROFILE_NAME_CACHE_H
#define PROFILE_NAME_CACHE_H

#include "profile/profile.h"

/* All zeros is an empty cache. It serves one profile, and must be released when that is. */
struct name_cache {
	struct cached_name *slots;
	size_t size;
};

/* Sets `frames` to the frame of each name, as profile_frames() does. */
typedef void frames_fn(struct profile *profile, const struct span *names, size_t count,
                       uint32_t *frames);

/* Gives what `find_missing` would, but calls it only for some. The names must have slack for
 * scanning. */
void name_cache_find(struct name_cache *cache, struct profile *profile, const struct span *names,
                     size_t count, uint32_t *frames, frames_fn *find_missing);

void name_cache_release(struct name_cache *cache);

#endif
