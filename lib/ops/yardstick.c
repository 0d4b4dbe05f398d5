#include "ops/yardstick.h"

#include <math.h>

#include "ops/welch.h"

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

struct survey {
	const struct runs *runs;
	const uint32_t *functions;
	size_t count;
	double *totals; /* of each run */
	double *rest;   /* the self weight of the functions that are not listed */
	double *selves; /* of the function that was loaded last */
	double *scratch;
};

/* Loads a listed function, or the rest if `index` is the count. */
static void load(struct survey *survey, size_t index)
{
	if (index < survey->count)
		runs_get_function(survey->runs, survey->functions[index], survey->selves,
		                  survey->scratch);
	else
		memcpy(survey->selves, survey->rest, survey->runs->list.count * sizeof(double));
}

/* Compares the loaded function's shares, with those after the change divided by `ratio`. */
static struct difference compare_shares(struct survey *survey, double ratio)
{
	const struct runs *runs = survey->runs;

	for (size_t run = 0; run < runs->list.count; run++)
		survey->scratch[run] = survey->selves[run] / survey->totals[run] /
		                       (run < runs->before_count ? 1 : ratio);
	return welch_compare(survey->scratch, runs->before_count, runs->list.count);
}

static int compare_votes(const void *first, const void *second)
{
	const struct vote *a = first, *b = second;

	return a->ratio != b->ratio ? COMPARE(a->ratio, b->ratio) : COMPARE(a->size, b->size);
}

/* The weighted median of the ratios, or in a tie the one nearest to `preferred`; 0 if none. */
static double elect(struct vote *votes, size_t count, double preferred)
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
static double median_ratio(struct survey *survey)
{
	const struct runs *runs = survey->runs;
	struct difference totals =
		welch_compare(survey->totals, runs->before_count, runs->list.count);
	ARRAY(struct vote) votes = { 0 };
	double ratio;

	runs_get_totals(runs, survey->rest);
	for (size_t i = 0; i <= survey->count; i++) {
		struct difference shares;
		double least;

		load(survey, i);
		for (size_t run = 0; i < survey->count && run < runs->list.count; run++)
			survey->rest[run] -= survey->selves[run];
		shares = compare_shares(survey, 1);
		least = MIN(shares.before.mean, shares.after.mean);
		if (least > 1e-9)
			ARRAY_PUSH(votes, (struct vote){ shares.after.mean / shares.before.mean,
			                                 MIN(least, LARGEST_VOTE) });
	}
	/* In a tie, believe the function whose recorded weight moved least. */
	ratio = elect(votes.items, votes.count, totals.before.mean / totals.after.mean);
	ARRAY_RELEASE(votes);
	return ratio;
}

bool yardstick_measure(const struct runs *runs, const uint32_t *functions, size_t count,
                       double *weights)
{
	size_t run_count = runs->list.count;
	double *room = memory_alloc(4 * run_count, sizeof *room), ratio;
	struct survey survey = { runs,
		                 functions,
		                 count,
		                 room,
		                 room + run_count,
		                 room + 2 * run_count,
		                 room + 3 * run_count };
	bool is_usable = true;

	runs_get_totals(runs, survey.totals);
	ratio = median_ratio(&survey);
	memset(weights, 0, run_count * sizeof *weights);
	for (size_t i = 0; ratio > 0 && i <= count; i++) {
		struct difference shares;

		load(&survey, i);
		shares = compare_shares(&survey, ratio);
		if (fabs(shares.change) <= MOST_ERRORS * shares.error + 1e-12)
			for (size_t run = 0; run < run_count; run++)
				weights[run] += survey.selves[run];
	}
	for (size_t run = 0; run < run_count; run++)
		is_usable &= weights[run] > 1e-9 * survey.totals[run];
	free(room);
	return is_usable;
}
