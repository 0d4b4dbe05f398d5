#include "ops/trial.h"

#include <math.h>

#include "base/median.h"
#include "ops/machine_speed.h"

/* A fall of the steady work that noise would give less often than this is the code's doing. */
#define FAST_MACHINE 0.001
/* The least variance that a function is given, as a part of the typical one's. */
#define STEADIEST 0.5

void trial_init(struct trial *trial, const struct runs *runs, double least_part)
{
	*trial = (struct trial){ .runs = runs,
		                 .scales = memory_alloc(runs->list.count, sizeof(double)) };
	series_init(&trial->selves, runs);
	series_init(&trial->totals, runs);
	series_init(&trial->scratch, runs);
	runs_get_totals(runs, &trial->totals);
	trial->whole = runs_compare(runs, &trial->totals);
	trial->least_change = least_part * trial->whole.before.mean;
}

void trial_release(struct trial *trial)
{
	series_release(&trial->selves);
	series_release(&trial->totals);
	series_release(&trial->scratch);
	free(trial->scales);
}

static struct difference compare_scaled(struct trial *trial, const struct series *values)
{
	series_scale(&trial->scratch, values, trial->scales);
	return runs_compare(trial->runs, &trial->scratch);
}

/* The allowance is for rounding, so that a change of exactly the least size counts. */
bool trial_is_large(const struct trial *trial, double amount)
{
	return amount >= trial->least_change * (1 - 1e-9);
}

struct finding trial_judge(const struct trial *trial, struct difference difference, double tail)
{
	bool counts = trial_is_large(trial, fabs(difference.change));

	return (struct finding){ .difference = difference,
		                 .direction = counts ? welch_direction(&difference, tail) : 0 };
}

/*
 * A few small counts often agree by luck, which would make any change look certain. So no function
 * is believed to be much steadier than the typical one, allowing for its size as counts do.
 */
static struct difference with_counting_noise(const struct trial *trial,
                                             struct difference difference)
{
	double before = (double)trial->runs->before_count;
	double after = (double)trial->runs->list.count - before;
	double mean =
		(before * fabs(difference.before.mean) + after * fabs(difference.after.mean)) /
		(before + after);
	double least = sqrt(STEADIEST * trial->dispersion * mean * (1 / before + 1 / after));

	difference.error = MAX(difference.error, least);
	/* Welch's formula gives no credit for runs that all lack the function, but they count. */
	if (difference.before.mean == 0 || difference.after.mean == 0)
		difference.freedom = before + after - 2;
	return difference;
}

struct finding trial_judge_weights(struct trial *trial, const struct series *values)
{
	struct difference recorded = runs_compare(trial->runs, values);
	struct difference scaled = trial->can_scale ? compare_scaled(trial, values) : recorded;
	struct finding finding =
		trial_judge(trial, with_counting_noise(trial, scaled), trial->tail);

	/*
	 * Parts of a speed-up that are too small to see stay in the steady work and shrink it,
	 * which inflates all else. Growth must then show in the recorded weights.
	 */
	if (scaled.error >= recorded.error || (trial->has_speed_up && finding.direction > 0))
		return trial_judge(trial, with_counting_noise(trial, recorded), trial->tail);
	finding.is_scaled = true;
	return finding;
}

static void find_scales(struct trial *trial, const struct frames *functions)
{
	struct difference steady, recorded, scaled;

	if (!measure_steady_work(trial->runs, functions->items, functions->count, trial->scales))
		return;
	/* If it moved by more than the machine's noise, it is the code that changed. */
	series_set(&trial->scratch, trial->runs, trial->scales);
	steady = runs_compare(trial->runs, &trial->scratch);
	if (welch_direction(&steady, steady.change > 0 ? FALSE_ALARMS : FAST_MACHINE))
		return;
	for (size_t run = 0; run < trial->runs->list.count; run++)
		trial->scales[run] = steady.before.mean / trial->scales[run];
	runs_get_totals(trial->runs, &trial->totals);
	recorded = runs_compare(trial->runs, &trial->totals);
	scaled = compare_scaled(trial, &trial->totals);
	trial->can_scale = true;
	trial->has_speed_up = welch_direction(&recorded, FALSE_ALARMS) < 0 ||
	                      welch_direction(&scaled, FALSE_ALARMS) < 0;
}

/* The dispersion is about the weight of one sample, and is 0 for exact counts that repeat. */
static void find_dispersion(struct trial *trial, const struct frames *functions)
{
	ARRAY(double) ratios = { 0 };

	for (size_t i = 0; i < functions->count; i++) {
		struct difference self;
		double means;

		trial_load(trial, functions->items[i]);
		self = runs_compare(trial->runs, &trial->selves);
		if (trial->can_scale && compare_scaled(trial, &trial->selves).error < self.error)
			self = runs_compare(trial->runs, &trial->scratch);
		means = fabs(self.before.mean) + fabs(self.after.mean);
		if (means > 0)
			ARRAY_PUSH(ratios,
			           (pow(self.before.deviation, 2) + pow(self.after.deviation, 2)) /
			                   means);
	}
	trial->dispersion = median_of(ratios.items, ratios.count);
	ARRAY_RELEASE(ratios);
}

void trial_calibrate(struct trial *trial, const struct frames *functions)
{
	find_scales(trial, functions);
	find_dispersion(trial, functions);
}
