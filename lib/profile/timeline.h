/* The order of a profile's samples, as runs: consecutive samples of one stack. */
#ifndef PROFILE_TIMELINE_H
#define PROFILE_TIMELINE_H

#include "base/weight.h"

/* All zeros is an empty timeline. A run takes 24 bytes. */
struct timeline {
	uint32_t *stacks; /* for each run, an index among the profile's stacks */
	uint32_t *tracks; /* for each run, its thread's place in the result */
	weight *sums;     /* running sums from 0, so there is one more than there are runs */
	size_t count, capacity;
};

static inline weight timeline_weight(const struct timeline *timeline, size_t run)
{
	return timeline->sums[run + 1] - timeline->sums[run];
}

/* Makes room for one more run. */
void timeline_reserve(struct timeline *timeline);

static inline void timeline_add(struct timeline *timeline, uint32_t stack, uint32_t track,
                                weight value)
{
	if (UNLIKELY(timeline->count == timeline->capacity))
		timeline_reserve(timeline);
	timeline->stacks[timeline->count] = stack;
	timeline->tracks[timeline->count] = track;
	timeline->sums[timeline->count + 1] = timeline->sums[timeline->count] + value;
	timeline->count++;
}

/* Puts the runs in order of their tracks, keeps their order within each, and frees `tracks`. */
void timeline_join_tracks(struct timeline *timeline);

void timeline_release(struct timeline *timeline);

#endif
