/* docs/folded-stat.md explains the method, and gives its measured error rates. */
#include "ops/regression.h"

#include <math.h>

#include "base/median.h"
#include "base/sort.h"
#include "ops/moves.h"

/* The chance of missing a change of the size that is reported as visible. */
#define MISSES 0.2
/* A frame with this share stands for the whole program. */
#define NEARLY_ALL 0.95
/* Functions that never reach this share are too noisy to help find the steady work. */
#define SMALL_SHARE 0.001

static void add_interval(const struct trial *trial, struct finding *finding, double tail)
{
	finding->margin = welch_margin(&finding->difference, tail);
	finding->visible = MAX(finding->margin, trial->least_change) +
	                   welch_margin(&finding->difference, MISSES);
}

/* Judges the function whose weights are loaded. */
static struct finding judge_function(struct trial *trial)
{
	struct finding total = trial_judge_weights(trial, &trial->totals);
	struct finding self = trial_judge_weights(trial, &trial->selves), finding = total;
	double change = total.difference.change;

	/* The total must agree, or else work only moved to or from a callee, as by inlining. */
	if (!total.direction && self.direction && trial_is_large(trial, self.direction * change)) {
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

	trial_load(trial, function);
	total = runs_compare(trial->runs, &trial->totals);
	if (!trial_is_large(trial, MAX(fabs(total.before.mean), fabs(total.after.mean))) ||
	    is_renamed_root(trial, &total))
		return 0;
	self = runs_compare(trial->runs, &trial->selves);
	return trial_is_large(trial, MAX(fabs(self.before.mean), fabs(self.after.mean))) &&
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

/*
 * A change that does not start in the function lies in its callees. If those that were found hold
 * less than half of it, the most specific such function is the best that can be said.
 */
static void mark_containers(struct findings *findings)
{
	double found = 0;

	for (size_t i = 0; i < findings->count; i++) {
		struct finding *finding = &findings->items[i];
		double size = fabs(finding->difference.change);

		found = i && finding[-1].direction == finding->direction ? found : 0;
		finding->is_container = !finding->is_own && 2 * found >= size;
		found += finding->is_container ? 0 : size;
	}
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
		finding.function = functions->items[i];
		finding.name = interner_get(&trial->runs->names, finding.function);
		ARRAY_PUSH(visible, finding.visible);
		if (finding.direction)
			ARRAY_PUSH(verdict->changes, finding);
	}
	verdict->moved = discount_moves(trial, &verdict->changes);
	ARRAY_SORT(verdict->changes, compare_findings);
	mark_containers(&verdict->changes);
	verdict->is_regression |= verdict->changes.count && verdict->changes.items->direction > 0;
	verdict->visible = MAX(median_of(visible.items, visible.count), trial->least_change);
	ARRAY_RELEASE(visible);
}

void verdict_init(struct verdict *verdict, const struct runs *runs, double least_part)
{
	struct trial trial;
	struct frames functions;
	double least_share;

	trial_init(&trial, runs, least_part);
	*verdict = (struct verdict){ .total = trial_judge(&trial, trial.whole, FALSE_ALARMS),
		                     .least_change = trial.least_change };
	add_interval(&trial, &verdict->total, FALSE_ALARMS);
	verdict->is_regression = verdict->total.direction > 0;

	least_share = trial.least_change / MAX(trial.whole.before.mean, trial.whole.after.mean);
	functions = list_functions(runs, MIN(least_share / 2, SMALL_SHARE));
	trial_calibrate(&trial, &functions);
	judge_functions(verdict, &trial, &functions);
	ARRAY_RELEASE(functions);
	trial_release(&trial);
}

void verdict_release(struct verdict *verdict)
{
	ARRAY_RELEASE(verdict->changes);
}
