#include "report/flame/quota.h"

/* Of more stacks than this, only one block in every SAMPLE_STRIDE is looked at. */
#define MOST_COUNTED_STACKS 200000
#define SAMPLE_BLOCK 1024
#define SAMPLE_STRIDE 8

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

struct counter {
	struct census *census;
	const struct tree *tree;
	uint32_t stands_for; /* how many frames each one that is seen counts as */
	ARRAY(struct open_frames) open;
};

/* Counts the frames that start in these stacks, as if all of them ended there too. */
static void count_block(struct counter *counter, uint32_t first, uint32_t end)
{
	const struct profile *profile = counter->tree->profile;

	for (uint32_t i = first; i < end; i++) {
		uint32_t stays = i + 1 < end ? profile->shared[i + 1] : 0;
		struct open_frames added = { i, profile->shared[i],
			                     profile_stack(profile, i)->depth };

		if (added.depth > added.base)
			ARRAY_PUSH(counter->open, added);
		while (counter->open.count && ARRAY_LAST(counter->open).depth > stays) {
			struct open_frames *last = &ARRAY_LAST(counter->open);
			uint32_t depth = MAX(last->base, stays);
			uint64_t frames = (uint64_t)(last->depth - depth) * counter->stands_for;

			counter->census
				->frames[class_of(tree_size(counter->tree, last->first, i + 1))] +=
				frames;
			counter->census->total += frames;
			last->depth = depth;
			counter->open.count -= depth == last->base;
		}
	}
}

void census_take(struct census *census, const struct tree *tree)
{
	size_t count = tree->profile->stacks.count;
	bool samples = count > MOST_COUNTED_STACKS;
	size_t block = samples ? SAMPLE_BLOCK : count;
	struct counter counter = { .census = census,
		                   .tree = tree,
		                   .stands_for = samples ? SAMPLE_STRIDE : 1 };

	*census = (struct census){ 0 };
	for (size_t first = 0; first < count; first += block * counter.stands_for)
		count_block(&counter, (uint32_t)first, (uint32_t)MIN(first + block, count));
	ARRAY_RELEASE(counter.open);
}

struct quota quota_of(const struct census *census, uint64_t most)
{
	uint64_t spare = most;

	for (unsigned i = SIZE_CLASSES; most && i--; spare -= census->frames[i])
		if (census->frames[i] > spare)
			return (struct quota){ class_start(i), class_start(i + 1), spare };
	return (struct quota){ 0 };
}
