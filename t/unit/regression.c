/* On simulated runs of a noisy machine, the verdict is right about as often as it should be. */
#include "ops/regression.h"

#include <math.h>

#include "check.h"

#define FUNCTIONS 24
#define TRIALS 100

enum change { SAME, TWO_MODES, ONE_GROWS, ONE_IS_NEW, ALL_GROW, STEP_GOES, HOTTEST_HALVES };

/* Nearly normal, with a standard deviation of 1. */
static double random_normal(void)
{
	double sum = 0;

	for (int i = 0; i < 12; i++)
		sum += (double)random_below(10001) / 10000;
	return sum - 6;
}

/* The samples that a function should get. There are about 10,000 in all, and the first has half. */
static double expected_samples(size_t function, enum change change)
{
	double usual = function ? 1350.0 / (double)function : 5000;

	if (function == FUNCTIONS - 1)
		return change == ONE_IS_NEW ? 350 : 0;
	if (change == ONE_GROWS && function == 2)
		return usual + 400;
	if (change == STEP_GOES && function % 2)
		return 0;
	if (change == HOTTEST_HALVES && !function)
		return usual / 2;
	return change == ALL_GROW ? usual * 1.2 : usual;
}

static void add_run(struct runs *runs, bool is_before, enum change change)
{
	static const char letters[FUNCTIONS + 1] = "abcdefghijklmnopqrstuvwx";
	double slowness = exp(0.12 * random_normal());
	/* In half of the runs, a JIT compiler inlines the second function into the first. */
	bool is_inlined = change == TWO_MODES && random_below(2);
	struct ranking ranking = { 0 };

	for (size_t i = 0; i < FUNCTIONS; i++) {
		double moved = is_inlined && i < 2 ? (i ? -1000 : 1000) : 0;
		double mean = slowness * (expected_samples(i, change) + moved);
		weight value = WEIGHT(lround(mean + sqrt(mean) * random_normal()));

		ARRAY_PUSH(ranking.rows,
		           (struct ranked){ .name = { &letters[i], 1 }, .now = { value, value } });
		ranking.now.total += value;
	}
	ARRAY_PUSH(ranking.rows,
	           (struct ranked){ .name = SPAN("main"), .now.total = ranking.now.total });
	runs_add(runs, "run", is_before, &ranking);
	ranking_release(&ranking);
}

/* Counts the trials that find a regression, and that name `culprit` first unless it is NULL. */
static size_t count_among(size_t before, size_t after, enum change change, const char *culprit)
{
	size_t count = 0;

	for (size_t trial = 0; trial < TRIALS; trial++) {
		struct runs runs = { 0 };
		struct verdict verdict;

		for (size_t run = 0; run < before + after; run++)
			add_run(&runs, run < before,
			        run < before && change != TWO_MODES ? SAME : change);
		verdict_init(&verdict, &runs, 0.02);
		count += verdict.is_regression &&
		         (!culprit || (verdict.changes.count &&
		                       span_equal(verdict.changes.items->name, span_of(culprit))));
		verdict_release(&verdict);
		runs_release(&runs);
	}
	return count;
}

static size_t count_regressions(enum change change, const char *culprit)
{
	return count_among(10, 10, change, culprit);
}

static void check_rates(void)
{
	CHECK(count_regressions(SAME, NULL) <= 8);
	CHECK(count_regressions(ONE_GROWS, "c") >= 90);
	CHECK(count_regressions(ONE_IS_NEW, "x") >= 95);
	CHECK(count_regressions(ALL_GROW, NULL) >= 75);
	CHECK(count_regressions(STEP_GOES, NULL) <= 3);
	CHECK(count_regressions(HOTTEST_HALVES, NULL) <= 3);
}
PROPERTY("regression-rates", check_rates, 2)

static void check_unequal_runs(void)
{
	CHECK(count_among(30, 3, TWO_MODES, NULL) + count_among(3, 30, TWO_MODES, NULL) <= 16);
	CHECK(count_among(30, 3, SAME, NULL) + count_among(3, 30, SAME, NULL) <= 16);
	CHECK(count_among(30, 3, ONE_IS_NEW, "x") >= 50);
}
PROPERTY("unequal-runs-raise-few-alarms", check_unequal_runs, 2)
