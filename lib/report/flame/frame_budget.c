#include "report/flame/frame_budget.h"

/* Frames that start at one stack, one on top of another, and whose end is yet to come. */
struct open_frames {
	uint32_t first, base, depth;
};

static unsigned class_of(weight size)
{
	uint64_t high = (uint64_t)(size >> 64), low = (uint64_t)size | 1U << CLASS_BITS;
	int top_bit = high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll(low);
	unsigned shift = (unsigned)top_bit - CLASS_BITS;

	return (shift << CLASS_BITS) + (unsigned)(size >> shift);
}

/* The least size in a class. */
static weight class_start(unsigned size_class)
{
	unsigned shift = MAX(size_class >> CLASS_BITS, 1) - 1;

	return (weight)(size_class - (shift << CLASS_BITS)) << shift;
}

void width_histogram_init(struct width_histogram *histogram, const struct tree *tree)
{
	const struct profile *profile = tree->profile;
	uint32_t count = (uint32_t)profile_line_count(profile);
	ARRAY(struct open_frames) open = { 0 };

	*histogram = (struct width_histogram){ 0 };
	for (uint32_t i = 0; i < count; i++) {
		uint32_t stays = i + 1 < count ? profile->shared[i + 1] : 0;
		struct open_frames added = { i, profile->shared[i],
			                     profile_line(profile, i)->depth };

		if (added.depth > added.base)
			ARRAY_PUSH(open, added);
		while (open.count && ARRAY_LAST(open).depth > stays) {
			struct open_frames *last = &ARRAY_LAST(open);
			uint32_t depth = MAX(last->base, stays);

			histogram->frames[class_of(tree_size(tree, last->first, i + 1))] +=
				last->depth - depth;
			histogram->total += last->depth - depth;
			last->depth = depth;
			open.count -= depth == last->base;
		}
	}
	ARRAY_RELEASE(open);
}

struct frame_budget frame_budget_of(const struct width_histogram *histogram, uint64_t most)
{
	uint64_t remaining = most;

	for (unsigned i = SIZE_CLASSES; most && i--; remaining -= histogram->frames[i])
		if (histogram->frames[i] > remaining)
			return (struct frame_budget){ class_start(i), class_start(i + 1),
				                      remaining };
	return (struct frame_budget){ 0 };
}
