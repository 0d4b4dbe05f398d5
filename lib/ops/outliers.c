#include "ops/outliers.h"

#include <math.h>

#include "base/median.h"

/* A run is far outside at this many median deviations, which are about six standard ones, */
#define FAR_DEVIATIONS 9
/* and at least this factor from the median, */
#define FAR_FACTOR 1.15
/* or this one, if its side cannot spare it: that ends the comparison. */
#define FATAL_FACTOR 2

/* Sets how far each run from `first` to `end` is from their median, as the log of a ratio. */
static void measure_side(struct runs *runs, size_t first, size_t end, double *distances)
{
	double median;

	for (size_t i = first; i < end; i++)
		distances[i] = runs->list.items[i].total * runs->list.items[i].factor;
	median = median_of(distances + first, end - first);
	for (size_t i = first; i < end; i++) {
		struct run *run = &runs->list.items[i];

		run->ratio = run->total * run->factor / median;
		distances[i] = fabs(log(run->ratio));
	}
}

/* If over a third of a side is far out, that is how the program behaves. */
static void mark_side(const struct runs *runs, size_t first, size_t end, double far, bool *goes)
{
	size_t count = 0;

	if (end - first == LEAST_RUNS)
		far = MAX(far, log(FATAL_FACTOR));
	for (size_t i = first; i < end; i++)
		count += goes[i] = fabs(log(runs->list.items[i].ratio)) > far;
	if (3 * count > end - first)
		memset(goes + first, false, end - first);
}

void runs_set_outliers_aside(struct runs *runs)
{
	size_t count = runs->list.count;
	double *distances = memory_alloc(count, sizeof *distances), far;
	bool *goes = memory_alloc(count, sizeof *goes);

	measure_side(runs, 0, runs->before_count, distances);
	measure_side(runs, runs->before_count, count, distances);
	/* Each side's median run is at no distance, and says nothing of the spread. */
	far = MAX(FAR_DEVIATIONS * select_rank(distances, count, (count + 1) / 2), log(FAR_FACTOR));
	mark_side(runs, 0, runs->before_count, far, goes);
	mark_side(runs, runs->before_count, count, far, goes);
	runs_set_aside(runs, goes);
	free(distances);
	free(goes);
}
