#include "ops/machine_speed.h"

#include <math.h>

/* A function votes with its share, up to this, so that one hot function cannot outvote the rest. */
#define LARGEST_VOTE 0.1
/* Votes this close to an even split are a tie. */
#define TIE 0.05
/* A function that is further from the median, in standard errors, has changed. */
#define MOST_ERRORS 2.5

struct vote {
	double ratio; /* of its share after to its share before */
	double size;
};

struct estimator {
	const struct runs *runs;
	const uint32_t *functions;
	size_t count;
	struct series totals; /* of each run */
	double *rest;         /* the self weight of the functions that are not listed */
	double *factors;      /* that turn a weight into a share */
	struct series selves; /* of the function that was loaded last */
	struct series scratch;
};

/* Shares after the change are to be divided by `ratio`. */
static void set_factors(struct estimator *estimator, double ratio)
{
	for (size_t run = 0; run < estimator->totals.count; run++)
		estimator->factors[run] = 1 / estimator->totals.values[run] /
		                          (run < estimator->runs->before_count ? 1 : ratio);
}

/* Loads a listed function, or the rest if `index` is the count, and compares its shares. */
static struct difference compare_shares(struct estimator *estimator, size_t index)
{
	if (index < estimator->count)
		runs_get_function(estimator->runs, estimator->functions[index], &estimator->selves,
		                  &estimator->scratch);
	else
		series_set(&estimator->selves, estimator->runs, estimator->rest);
	series_scale(&estimator->scratch, &estimator->selves, estimator->factors);
	return runs_compare(estimator->runs, &estimator->scratch);
}

static int compare_votes(const void *first, const void *second)
{
	const struct vote *a = first, *b = second;

	return a->ratio != b->ratio ? COMPARE(a->ratio, b->ratio) : COMPARE(a->size, b->size);
}

/* The weighted median of the ratios, or in a tie the one nearest to `preferred`; 0 if none. */
static double weighted_median(struct vote *votes, size_t count, double preferred)
{
	double all = 0, below = 0, best = 0;

	memory_sort(votes, count, sizeof *votes, compare_votes);
	for (size_t i = 0; i < count; i++)
		all += votes[i].size;
	for (size_t i = 0; i < count && below <= (0.5 + TIE) * all; i++) {
		below += votes[i].size;
		if (below >= (0.5 - TIE) * all &&
		    (best == 0 ||
		     fabs(log(votes[i].ratio / preferred)) < fabs(log(best / preferred))))
			best = votes[i].ratio;
	}
	return best;
}

/* How the median function's share moved. It also works out the rest. */
static double median_ratio(struct estimator *estimator)
{
	struct difference totals = runs_compare(estimator->runs, &estimator->totals);
	ARRAY(struct vote) votes = { 0 };
	double ratio;

	series_add_to(&estimator->totals, 1, estimator->rest);
	set_factors(estimator, 1);
	for (size_t i = 0; i <= estimator->count; i++) {
		struct difference shares = compare_shares(estimator, i);
		double least;

		if (i < estimator->count)
			series_add_to(&estimator->selves, -1, estimator->rest);
		least = MIN(shares.before.mean, shares.after.mean);
		if (least > 1e-9)
			ARRAY_PUSH(votes, (struct vote){ shares.after.mean / shares.before.mean,
			                                 MIN(least, LARGEST_VOTE) });
	}
	/* In a tie, believe the function whose recorded weight moved least. */
	ratio = weighted_median(votes.items, votes.count, totals.before.mean / totals.after.mean);
	ARRAY_RELEASE(votes);
	return ratio;
}

bool measure_steady_work(const struct runs *runs, const uint32_t *functions, size_t count,
                         double *weights)
{
	size_t run_count = runs->list.count;
	struct estimator estimator = { .runs = runs,
		                       .functions = functions,
		                       .count = count,
		                       .rest = memory_zeroed(run_count, sizeof(double)),
		                       .factors = memory_alloc(run_count, sizeof(double)) };
	bool is_usable = true;
	double ratio;

	series_init(&estimator.totals, runs);
	series_init(&estimator.selves, runs);
	series_init(&estimator.scratch, runs);
	runs_get_totals(runs, &estimator.totals);
	ratio = median_ratio(&estimator);
	memset(weights, 0, run_count * sizeof *weights);
	set_factors(&estimator, ratio > 0 ? ratio : 1);
	for (size_t i = 0; ratio > 0 && i <= count; i++) {
		struct difference shares = compare_shares(&estimator, i);

		if (fabs(shares.change) <= MOST_ERRORS * shares.error + 1e-12)
			series_add_to(&estimator.selves, 1, weights);
	}
	for (size_t run = 0; run < run_count; run++)
		is_usable &= weights[run] > 1e-9 * estimator.totals.values[run];
	series_release(&estimator.totals);
	series_release(&estimator.selves);
	series_release(&estimator.scratch);
	free(estimator.rest);
	free(estimator.factors);
	return is_usable;
}
