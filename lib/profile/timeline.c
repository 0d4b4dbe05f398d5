#include "profile/timeline.h"

void timeline_reserve(struct timeline *timeline)
{
	size_t capacity = timeline->capacity = MAX(timeline->capacity * 3 / 2, 16);

	if (capacity >= UINT32_MAX)
		memory_exhausted();
	timeline->stacks = memory_resize(timeline->stacks, capacity, sizeof(uint32_t));
	timeline->tracks = memory_resize(timeline->tracks, capacity, sizeof(uint32_t));
	timeline->sums = memory_resize(timeline->sums, capacity + 1, sizeof(weight));
	timeline->sums[0] = 0;
}

/* Replaces each run's track by the place where the run belongs, as a counting sort would. */
static void find_places(struct timeline *timeline)
{
	uint32_t *tracks = timeline->tracks, last = 0, *places;

	for (size_t run = 0; run < timeline->count; run++)
		last = MAX(last, tracks[run]);
	places = memory_zeroed((size_t)last + 2, sizeof *places);
	for (size_t run = 0; run < timeline->count; run++)
		places[tracks[run] + 1]++;
	for (uint32_t track = 0; track < last; track++)
		places[track + 1] += places[track];
	for (size_t run = 0; run < timeline->count; run++)
		tracks[run] = places[tracks[run]]++;
	free(places);
}

void timeline_join_tracks(struct timeline *timeline)
{
	uint32_t *places = timeline->tracks, *stacks = timeline->stacks;
	weight *sums = timeline->sums;

	find_places(timeline);
	/* Runs move with their own weights, in place, and are summed again behind the loop. */
	for (size_t run = timeline->count; run; run--)
		sums[run] -= sums[run - 1];
	for (size_t run = 0; run < timeline->count; run++) {
		while (places[run] != run) {
			uint32_t place = places[run];

			SWAP(stacks[run], stacks[place]);
			SWAP(sums[run + 1], sums[place + 1]);
			SWAP(places[run], places[place]);
		}
		sums[run + 1] += sums[run];
	}
	free(places);
	timeline->tracks = NULL;
}

void timeline_release(struct timeline *timeline)
{
	free(timeline->stacks);
	free(timeline->tracks);
	free(timeline->sums);
	*timeline = (struct timeline){ 0 };
}
