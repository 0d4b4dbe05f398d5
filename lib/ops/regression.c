/* docs/folded-stat.md explains the method, and gives its measured error rates. */
#include "ops/regression.h"

#include <math.h>

#include "base/median.h"
#include "base/sort.h"
#include "ops/machine_speed.h"

/* The chance that noise passes for growth: once for the total, and once for all functions. */
#define FALSE_ALARMS 0.025
/* A fall of the steady work that noise would give less often than this is the code's doing. */
#define FAST_MACHINE 0.001
/* The chance of missing a change of the size that is reported as visible. */
#define MISSES 0.2
/* The least variance that a function is given, as a part of the typical one's. */
#define STEADIEST 0.5
/* A frame with this share stands for the whole program. */
#define NEARLY_ALL 0.95
/* Functions that never reach this share are too noisy to help find the steady work. */
#define SMALL_SHARE 0.001

struct trial {
	const struct runs *runs;
	struct difference whole; /* of the totals */
	double least_change;
	double dispersion; /* the variance of a typical function over its mean */
	double tail;       /* the chance of a false alarm that each test of a function gets */
	bool can_scale;    /* `scales` holds the factor that takes the machine out of each run */
	bool has_speed_up; /* the total fell, as recorded or as scaled */
	double *scales;
	struct series selves, totals, scratch;
};

static struct difference compare(const struct trial *trial, const struct series *values)
{
	return runs_compare(trial->runs, values);
}

static struct difference compare_scaled(struct trial *trial, const struct series *values)
{
	series_scale(&trial->scratch, values, trial->scales);
	return compare(trial, &trial->scratch);
}

/* The allowance is for rounding, so that a change of exactly the least size counts. */
static bool is_large(const struct trial *trial, double amount)
{
	return amount >= trial->least_change * (1 - 1e-9);
}

static struct finding judge(const struct trial *trial, struct difference difference, double tail)
{
	bool counts = is_large(trial, fabs(difference.change));

	return (struct finding){ .difference = difference,
		                 .direction = counts ? welch_direction(&difference, tail) : 0 };
}

static void add_interval(const struct trial *trial, struct finding *finding, double tail)
{
	finding->margin = welch_margin(&finding->difference, tail);
	finding->visible = MAX(finding->margin, trial->least_change) +
	                   welch_margin(&finding->difference, MISSES);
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

/* Judges a function's weights as recorded, or scaled if that makes them steadier. */
static struct finding judge_weights(struct trial *trial, const struct series *values)
{
	struct difference recorded = compare(trial, values);
	struct difference scaled = trial->can_scale ? compare_scaled(trial, values) : recorded;
	struct finding finding = judge(trial, with_counting_noise(trial, scaled), trial->tail);

	/*
	 * Parts of a speed-up that are too small to see stay in the steady work and shrink it,
	 * which inflates all else. Growth must then show in the recorded weights.
	 */
	if (scaled.error >= recorded.error || (trial->has_speed_up && finding.direction > 0))
		return judge(trial, with_counting_noise(trial, recorded), trial->tail);
	finding.is_scaled = true;
	return finding;
}

/* Judges the function whose weights are loaded. */
static struct finding judge_function(struct trial *trial)
{
	struct finding total = judge_weights(trial, &trial->totals);
	struct finding self = judge_weights(trial, &trial->selves), finding = total;
	double change = total.difference.change;

	/* The total must agree, or else work only moved to or from a callee, as by inlining. */
	if (!total.direction && self.direction && is_large(trial, self.direction * change)) {
		finding = self;
		finding.is_self = true;
	}
	finding.is_new = total.difference.before.mean == 0;
	finding.is_gone = total.difference.after.mean == 0;
	finding.is_own = finding.is_self || finding.is_new || finding.is_gone ||
	                 finding.direction * (2 * self.difference.change - change) >= 0;
	finding.self_change = self.difference.change;
	add_interval(trial, &finding, trial->tail);
	return finding;
}

/*
 * Returns true for a frame above the whole program on one side only, such as `app-old` or
 * `app-new`. A new function can also be nearly all of a run, but the old work is then beside it.
 */
static bool is_renamed_root(const struct trial *trial, const struct difference *total)
{
	double before = trial->whole.before.mean, after = trial->whole.after.mean;
	double most_outside = (1 - NEARLY_ALL) * MIN(before, after);

	if (total->before.mean == 0)
		return after - total->after.mean <= most_outside;
	return total->after.mean == 0 && before - total->before.mean <= most_outside;
}

/* Loads a function, and returns how many tests it gets: none, its total, or its self weight too. */
static size_t load_and_count_tests(struct trial *trial, uint32_t function)
{
	struct difference total, self;

	runs_get_function(trial->runs, function, &trial->selves, &trial->totals);
	total = compare(trial, &trial->totals);
	if (!is_large(trial, MAX(fabs(total.before.mean), fabs(total.after.mean))) ||
	    is_renamed_root(trial, &total))
		return 0;
	self = compare(trial, &trial->selves);
	return is_large(trial, MAX(fabs(self.before.mean), fabs(self.after.mean))) &&
	                       memcmp(trial->selves.values, trial->totals.values,
	                              trial->totals.count * sizeof(double)) != 0
	               ? 2
	               : 1;
}

/* The functions that ever had this share, by name, so that sums are always taken in one order. */
static struct frames list_functions(const struct runs *runs, double least_share)
{
	uint32_t *order = sort_spans(runs->names.strings.items, runs->functions.count, 1);
	struct frames list = { 0 };

	for (size_t i = 0; i < runs->functions.count; i++)
		if (runs->functions.items[order[i]].peak_share >= least_share)
			ARRAY_PUSH(list, order[i]);
	free(order);
	return list;
}

static void find_scales(struct trial *trial, const struct frames *functions)
{
	struct difference steady, recorded, scaled;

	if (!measure_steady_work(trial->runs, functions->items, functions->count, trial->scales))
		return;
	/* If it moved by more than the machine's noise, it is the code that changed. */
	series_set(&trial->scratch, trial->runs, trial->scales);
	steady = compare(trial, &trial->scratch);
	if (welch_direction(&steady, steady.change > 0 ? FALSE_ALARMS : FAST_MACHINE))
		return;
	for (size_t run = 0; run < trial->runs->list.count; run++)
		trial->scales[run] = steady.before.mean / trial->scales[run];
	runs_get_totals(trial->runs, &trial->totals);
	recorded = compare(trial, &trial->totals);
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

		runs_get_function(trial->runs, functions->items[i], &trial->selves, &trial->totals);
		self = compare(trial, &trial->selves);
		if (trial->can_scale && compare_scaled(trial, &trial->selves).error < self.error)
			self = compare(trial, &trial->scratch);
		means = fabs(self.before.mean) + fabs(self.after.mean);
		if (means > 0)
			ARRAY_PUSH(ratios,
			           (pow(self.before.deviation, 2) + pow(self.after.deviation, 2)) /
			                   means);
	}
	trial->dispersion = median_of(ratios.items, ratios.count);
	ARRAY_RELEASE(ratios);
}

/*
 * Returns the fraction of the function's weight that changed, which is small for main(). If the
 * change starts in the function itself, it is multiplied by the size, so that large causes lead.
 */
static double specificity(const struct finding *finding)
{
	const struct difference *difference = &finding->difference;
	double size = fabs(difference->change);
	double part = size / MAX(fabs(difference->before.mean), fabs(difference->after.mean));

	return finding->is_own ? part * size : part;
}

static int compare_findings(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	if (a->direction != b->direction)
		return COMPARE(b->direction, a->direction);
	if (a->is_own != b->is_own)
		return COMPARE(b->is_own, a->is_own);
	if (specificity(a) != specificity(b))
		return COMPARE(specificity(b), specificity(a));
	if (a->self_change != b->self_change)
		return COMPARE(fabs(b->self_change), fabs(a->self_change));
	return span_compare(a->name, b->name);
}

static void judge_functions(struct verdict *verdict, struct trial *trial,
                            const struct frames *functions)
{
	ARRAY(double) visible = { 0 };
	size_t tests = 0;

	/* Bonferroni's correction: the tests share one chance of a false alarm. */
	for (size_t i = 0; i < functions->count; i++)
		tests += load_and_count_tests(trial, functions->items[i]);
	trial->tail = FALSE_ALARMS / (double)MAX(tests, 1);
	for (size_t i = 0; i < functions->count; i++) {
		struct finding finding;

		if (!load_and_count_tests(trial, functions->items[i]))
			continue;
		finding = judge_function(trial);
		finding.name = interner_get(&trial->runs->names, functions->items[i]);
		ARRAY_PUSH(visible, finding.visible);
		if (finding.direction)
			ARRAY_PUSH(verdict->changes, finding);
		verdict->is_regression |= finding.direction > 0;
	}
	ARRAY_SORT(verdict->changes, compare_findings);
	verdict->visible = MAX(median_of(visible.items, visible.count), trial->least_change);
	ARRAY_RELEASE(visible);
}

void verdict_init(struct verdict *verdict, const struct runs *runs, double least_part)
{
	struct trial trial = { .runs = runs,
		               .scales = memory_alloc(runs->list.count, sizeof(double)) };
	double least_share;
	struct difference total;
	struct frames functions;

	series_init(&trial.selves, runs);
	series_init(&trial.totals, runs);
	series_init(&trial.scratch, runs);
	runs_get_totals(runs, &trial.totals);
	trial.whole = total = compare(&trial, &trial.totals);
	trial.least_change = least_part * total.before.mean;
	*verdict = (struct verdict){ .total = judge(&trial, total, FALSE_ALARMS),
		                     .least_change = trial.least_change };
	add_interval(&trial, &verdict->total, FALSE_ALARMS);
	verdict->is_regression = verdict->total.direction > 0;

	least_share = trial.least_change / MAX(total.before.mean, total.after.mean);
	functions = list_functions(runs, MIN(least_share / 2, SMALL_SHARE));
	find_scales(&trial, &functions);
	find_dispersion(&trial, &functions);
	judge_functions(verdict, &trial, &functions);
	ARRAY_RELEASE(functions);
	series_release(&trial.selves);
	series_release(&trial.totals);
	series_release(&trial.scratch);
	free(trial.scales);
}

void verdict_release(struct verdict *verdict)
{
	ARRAY_RELEASE(verdict->changes);
}
