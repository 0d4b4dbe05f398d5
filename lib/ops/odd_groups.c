/*
 * A group's score is the log-likelihood ratio of the G-test, for its function's samples against
 * those in the other groups. That allows for sampling alone. Real groups differ more, so the
 * threshold rises with the median score. t/bench/odd_groups.py measures how often the result is
 * right.
 */
#include "ops/odd_groups.h"

#include <math.h>

#include "base/median.h"

/* The threshold is this plus the logarithm of the number of groups, each of which is a chance. */
#define LEAST_SCORE 7.0
/* Sampling alone gives a median score of up to about this. Each point more adds so many. */
#define CHANCE_SCORE 1.5
#define SPREAD_FACTOR 20.0

/* However certain it is, an excess must be this much of its group, or of a followed function. */
#define LEAST_OF_GROUP 0.02
#define LEAST_OF_FUNCTION 0.2

/* With fewer groups, the odd one would set the median score. */
#define GROUPS_FOR_SPREAD 5
/* More samples than this, in the median group, would only make small differences look certain. */
#define MOST_SAMPLES 2000.0
#define MOST_SAMPLES_IN_FEW_GROUPS 300.0
/* For the same reason, no group counts as more than this many median ones. */
#define MOST_MEDIAN_GROUPS 4.0

/* Where samples differ in weight, a stack at this quantile is taken to be one sample. */
#define LIGHT_STACKS 0.2
#define FEWEST_SAMPLES 5.0
/* They are taken to differ if that stack would otherwise be more samples than this. */
#define UNLIKELY_MULTIPLE 100.0
/* Counts with a common divisor of up to this are only round numbers, and not periods. */
#define ROUND_COUNT 1000

/* The relative entropy of a share against the one that was expected. */
static double divergence(double share, double expected)
{
	return (share > 0 ? share * log(share / expected) : 0) +
	       (share < 1 ? (1 - share) * log((1 - share) / (1 - expected)) : 0);
}

struct scale {
	double sample; /* what one weighs */
	double median_total;
	size_t groups;
};

/*
 * If the function was picked because it has samples here, one of them is no evidence. A rare
 * function has a median share of 0, but not a mean of 0.
 */
static double score_of(const struct group *group, const struct scale *scale, bool was_picked)
{
	double total = (double)group->total;
	double share = MAX((double)group->value - was_picked * scale->sample, 0) / total;
	double usual = MIN(MAX(group->usual_share, group->mean_share), 1);
	double own = MIN(total, MOST_MEDIAN_GROUPS * scale->median_total) / scale->sample;
	double others = scale->median_total * (double)(scale->groups - 1) / scale->sample;
	double pooled = (own * share + others * usual) / (own + others);

	if (share <= usual || pooled >= 1)
		return 0;
	return own * divergence(share, pooled) + others * divergence(usual, pooled);
}

/*
 * Folded text does not say what a sample weighs. If all weigh the same, that divides every weight.
 * Otherwise slices of time, which are short, have many stacks of a single sample.
 */
static double weigh_sample(const struct groups *groups, const struct profile *profile,
                           double median_total)
{
	size_t count = profile->stacks.count;
	double *values = memory_alloc(count, sizeof *values), light = 0;
	weight divisor = 0;

	for (size_t i = 0; i < count; i++) {
		weight value = profile_stack(profile, i)->value;

		values[i] = (double)value;
		divisor = value == divisor ? divisor : weight_gcd(divisor, value);
	}
	if (groups->step)
		light = select_rank(values, count, (size_t)(LIGHT_STACKS * (double)count));
	free(values);
	if (!unit_is_known(&profile->unit) && divisor <= WEIGHT(ROUND_COUNT))
		divisor = MIN(divisor, WEIGHT(1));
	light = MIN(light, median_total / FEWEST_SAMPLES);
	return light > UNLIKELY_MULTIPLE * (double)divisor ? light : (double)divisor;
}

static struct scale find_scale(const struct groups *groups, const struct profile *profile,
                               double *scratch)
{
	struct scale scale = { .groups = groups->list.count };
	double most = scale.groups < GROUPS_FOR_SPREAD ? MOST_SAMPLES_IN_FEW_GROUPS : MOST_SAMPLES;

	for (size_t i = 0; i < scale.groups; i++)
		scratch[i] = (double)groups->list.items[i].total;
	scale.median_total = median_of(scratch, scale.groups);
	scale.sample =
		MAX(weigh_sample(groups, profile, scale.median_total), scale.median_total / most);
	return scale;
}

static bool is_large(const struct groups *groups, const struct group *group)
{
	double excess = (double)group->excess;

	return excess >= LEAST_OF_GROUP * (double)group->total ||
	       (groups->follows && excess >= LEAST_OF_FUNCTION * (double)group->value);
}

/*
 * A stall may be spread over slices that each have too few samples. So a slice with the same
 * function as the one before adds to its score, as far as it does better than a usual slice.
 */
static void mark_scores(struct groups *groups, const struct scale *scale, double threshold,
                        double usual_score)
{
	struct group *list = groups->list.items, *unmarked = list;
	bool is_open = false; /* the last group was better than usual */
	double sum = 0;

	for (struct group *group = list; group < list + groups->list.count; group++) {
		double gain = score_of(group, scale, false) - MAX(usual_score, CHANCE_SCORE);
		bool goes_on =
			is_open && groups->step && span_equal(group->function, group[-1].function);

		is_open = gain > 0 && is_large(groups, group);
		if (!is_open)
			continue;
		sum = goes_on ? sum + gain : score_of(group, scale, true);
		unmarked = goes_on ? unmarked : group;
		for (; sum > threshold && unmarked <= group; unmarked++)
			unmarked->stands_out = true;
	}
}

void mark_odd_groups(struct groups *groups, const struct profile *profile)
{
	size_t count = groups->list.count;
	double *scores = memory_alloc(count, sizeof *scores);
	struct scale scale = find_scale(groups, profile, scores);
	double threshold = LEAST_SCORE + log((double)MAX(count, 1)), median_score;

	for (size_t i = 0; i < count; i++)
		scores[i] = score_of(&groups->list.items[i], &scale, true);
	median_score = count < GROUPS_FOR_SPREAD ? 0 : median_of(scores, count);
	groups->all_differ = median_score > threshold;
	threshold += SPREAD_FACTOR * MAX(median_score - CHANCE_SCORE, 0);
	mark_scores(groups, &scale, threshold, median_score);
	free(scores);
}
