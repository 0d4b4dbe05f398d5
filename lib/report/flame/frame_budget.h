/* Picks the widest frames of a call tree, up to a number, while the tree is being walked. */
#ifndef REPORT_FLAME_FRAME_BUDGET_H
#define REPORT_FLAME_FRAME_BUDGET_H

#include "profile/tree.h"

/* Each power of two up to WEIGHT_CEILING is split into eight classes of size. */
#define CLASS_BITS 3
#define SIZE_CLASSES (124 << CLASS_BITS)

/*
 * How many frames a tree has in each class of size. A frame counts twice if its own stack is apart
 * from the deeper ones, as `a.x` keeps `a` from `a;b`.
 */
struct width_histogram {
	uint64_t frames[SIZE_CLASSES], total;
};

void width_histogram_init(struct width_histogram *histogram, const struct tree *tree);

struct frame_budget {
	weight least;       /* narrower frames are refused */
	weight certain;     /* frames this wide are accepted */
	uint64_t remaining; /* how many of those in between are accepted, in walk order */
};

/* A budget of about `most` frames, or of all if that is 0. */
struct frame_budget frame_budget_of(const struct width_histogram *histogram, uint64_t most);

/* Asks for `count` frames of one size, and returns how many are accepted. */
static inline uint32_t frame_budget_take(struct frame_budget *budget, weight size, uint32_t count)
{
	if (size < budget->least)
		return 0;
	if (size < budget->certain) {
		count = (uint32_t)MIN(count, budget->remaining);
		budget->remaining -= count;
	}
	return count;
}

#endif
