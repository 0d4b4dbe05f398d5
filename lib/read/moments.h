/*
 * When a profile's stacks ran, and on which thread, kept beside the profile. Unlike the roots that
 * --by-time and --by-thread add, this leaves each stack stored, sorted and drawn only once.
 */
#ifndef READ_MOMENTS_H
#define READ_MOMENTS_H

#include "base/id_map.h"
#include "profile/profile.h"
#include "read/sample_options.h"

/* What one stack weighed on one thread in one slice of time. Equal ones may recur. */
struct moment {
	weight value;
	int64_t start;   /* of the slice, which may be finer than the final ones */
	uint32_t stack;  /* an index into `stacks` */
	uint32_t thread; /* an id among `threads` */
};

/* All zeros has no moments. */
struct moments {
	ARRAY(struct moment) list;
	ARRAY(const struct stack *) stacks; /* the profile's; sorting it leaves them readable */
	struct interner threads;            /* by name; an unknown one has an empty name */
	bool lacks_times;                   /* some sample has none, so the list is of no use */

	/* The slices, once moments_settle() has chosen them. */
	int64_t start, step;
	uint32_t slices;

	/* For moments_add(): the moments of the latest slice, by stack and thread. */
	struct id_map latest;
	int64_t latest_start;
};

void moments_add(struct moments *moments, struct moment moment);

/* Keeps only the first `count` moments. */
void moments_truncate(struct moments *moments, size_t count);

/* Moves all of `other` in. `threads` has the id here of each of its threads. */
void moments_absorb(struct moments *moments, struct moments *other, const uint32_t *threads);

/* Does to the moments what profile_weigh_series() does to their profile. */
void moments_weigh(struct moments *moments, const int64_t *factors);

/*
 * Takes the profile's stacks anew, since renaming may have replaced them with copies. Each gets its
 * index as its series, which has no other use once all is read, so that it can be found after
 * sorting.
 */
void moments_hold_stacks(struct moments *moments, struct profile *profile);

/*
 * Chooses the slices, for a profile that was read with `options` and is not yet sorted. If its
 * roots are all slices, they are taken off the stacks, and become the moments if there are none.
 * Returns false, and leaves the profile alone, if times are not known or a weight is negative.
 */
bool moments_settle(struct moments *moments, struct profile *profile,
                    const struct sample_options *options);

void moments_release(struct moments *moments);

#endif
