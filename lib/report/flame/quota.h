/* Picks the widest frames of a call tree, up to a number, while the tree is being walked. */
#ifndef REPORT_FLAME_QUOTA_H
#define REPORT_FLAME_QUOTA_H

#include "profile/tree.h"

/* Each power of two up to WEIGHT_CEILING is split into eight classes of size. */
#define CLASS_BITS 3
#define SIZE_CLASSES (124 << CLASS_BITS)

/*
 * About how many frames a tree has in each class of size. A large profile is only sampled, and a
 * frame counts twice if its own stack is apart from the deeper ones, as `a.x` keeps `a` from `a;b`.
 */
struct census {
	uint64_t frames[SIZE_CLASSES], total;
};

void census_take(struct census *census, const struct tree *tree);

struct quota {
	weight least;   /* narrower frames are refused */
	weight certain; /* frames this wide are accepted */
	uint64_t spare; /* how many of those in between are accepted, in walk order */
};

/* A quota of about `most` frames, or of all if that is 0. */
struct quota quota_of(const struct census *census, uint64_t most);

/* Asks for `count` frames of one size, and returns how many are accepted. */
static inline uint32_t quota_take(struct quota *quota, weight size, uint32_t count)
{
	if (size < quota->least)
		return 0;
	if (size < quota->certain) {
		count = (uint32_t)MIN(count, quota->spare);
		quota->spare -= count;
	}
	return count;
}

#endif
