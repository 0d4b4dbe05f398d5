/*
 * Work that moved into a function left some other place: a function that is gone, or the self
 * weight of a caller. So the function's own weight is added to those, and to its callees', and the
 * sum is judged. If that did not grow, no work was added.
 */
#include "ops/moves.h"

#include <math.h>

/* A caller's self weight may have lost work if noise would lower it so much less often than this.
 */
#define LIKELY_FALL 0.1
/* A new function and one that is gone may be the same if they are this close in size. */
#define SAME_SIZE 0.25

struct search {
	struct trial *trial;
	bool *is_renamed;  /* for each function */
	bool *is_in_pool;  /* likewise */
	double *pool;      /* for each run, the self weight that new code has, or may have taken */
	double *sums;      /* for each run */
	struct series sum; /* those */
};

static bool is_new(const struct runs *runs, uint32_t function)
{
	return !runs->functions.items[function].count_before;
}

static bool is_gone(const struct runs *runs, uint32_t function)
{
	return runs->functions.items[function].count_before ==
	       runs->functions.items[function].run_count;
}

static struct finding judge_sums(struct search *search)
{
	series_set(&search->sum, search->trial->runs, search->sums);
	return trial_judge_weights(search->trial, &search->sum);
}

static void clear_sums(struct search *search)
{
	memset(search->sums, 0, search->trial->runs->list.count * sizeof *search->sums);
}

static void add_self(struct search *search, uint32_t function, double *sums)
{
	trial_load(search->trial, function);
	series_add_to(&search->trial->selves, 1, sums);
}

static void add_total(struct search *search, uint32_t function)
{
	trial_load(search->trial, function);
	series_add_to(&search->trial->totals, 1, search->sums);
}

/* How far two findings are from cancelling each other, with and without their callees. */
static double mismatch(const struct finding *a, const struct finding *b)
{
	return fabs(a->difference.change + b->difference.change) +
	       fabs(a->self_change + b->self_change);
}

/* Pairs a new function with the one that is gone and most like it, if the two do not differ. */
static void find_old_name(struct search *search, const struct finding *added,
                          const struct findings *all)
{
	const struct finding *best = NULL;

	for (const struct finding *old = all->items; old < all->items + all->count; old++)
		if (old->is_gone && !search->is_renamed[old->function] &&
		    (!best || mismatch(added, old) < mismatch(added, best)))
			best = old;
	if (!best || mismatch(added, best) > SAME_SIZE * added->difference.change)
		return;
	clear_sums(search);
	add_total(search, added->function);
	add_total(search, best->function);
	if (!judge_sums(search).direction)
		search->is_renamed[added->function] = search->is_renamed[best->function] = true;
}

static bool has_lost_self_weight(struct search *search, uint32_t function)
{
	struct finding self;

	trial_load(search->trial, function);
	self = trial_judge_weights(search->trial, &search->trial->selves);
	return welch_direction(&self.difference, LIKELY_FALL) < 0;
}

static void add_to_pool(struct search *search, uint32_t function)
{
	if (!search->is_in_pool[function])
		add_self(search, function, search->pool);
	search->is_in_pool[function] = true;
}

/* New code is pooled, since one function may have become several, and several one. */
static void fill_pool(struct search *search)
{
	const struct runs *runs = search->trial->runs;
	bool *calls_new = memory_zeroed(runs->functions.count, sizeof *calls_new);

	for (const struct call *call = runs->calls.items;
	     call < runs->calls.items + runs->calls.count; call++)
		calls_new[call->caller] |=
			is_new(runs, call->callee) && !search->is_renamed[call->callee];
	for (uint32_t function = 0; function < runs->functions.count; function++)
		if (!search->is_renamed[function] &&
		    (is_new(runs, function) || is_gone(runs, function) ||
		     (calls_new[function] && has_lost_self_weight(search, function))))
			add_to_pool(search, function);
	free(calls_new);
}

/* Starts the sums for a function that was there before. Returns false if no caller lost anything.
 */
static bool add_own_and_callers(struct search *search, uint32_t function)
{
	const struct runs *runs = search->trial->runs;
	bool has_source = false;

	clear_sums(search);
	add_self(search, function, search->sums);
	for (uint32_t i = runs->functions.items[function].last_call_in; i != NO_ID;
	     i = runs->calls.items[i].previous_in) {
		if (has_lost_self_weight(search, runs->calls.items[i].caller)) {
			add_self(search, runs->calls.items[i].caller, search->sums);
			has_source = true;
		}
	}
	return has_source;
}

static bool has_only_moved(struct search *search, const struct finding *finding)
{
	const struct runs *runs = search->trial->runs;
	struct finding sum;

	if (is_new(runs, finding->function))
		memcpy(search->sums, search->pool, runs->list.count * sizeof *search->sums);
	else if (!add_own_and_callers(search, finding->function))
		return false;
	if (judge_sums(search).direction > 0)
		return false;
	for (uint32_t i = runs->functions.items[finding->function].last_call_out; i != NO_ID;
	     i = runs->calls.items[i].previous_out)
		if (!is_new(runs, runs->calls.items[i].callee) &&
		    !is_gone(runs, runs->calls.items[i].callee))
			add_total(search, runs->calls.items[i].callee);
	sum = judge_sums(search);
	/* Noise in the sum must not excuse growth that nothing offsets. */
	return sum.direction <= 0 && sum.difference.change < finding->difference.change / 2;
}

size_t discount_moves(struct trial *trial, struct findings *findings)
{
	const struct runs *runs = trial->runs;
	struct search search = { .trial = trial,
		                 .is_renamed = memory_zeroed(runs->functions.count, sizeof(bool)),
		                 .is_in_pool = memory_zeroed(runs->functions.count, sizeof(bool)),
		                 .pool = memory_zeroed(runs->list.count, sizeof(double)),
		                 .sums = memory_alloc(runs->list.count, sizeof(double)) };
	size_t kept = 0, moved = 0;

	series_init(&search.sum, runs);
	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i].is_new)
			find_old_name(&search, &findings->items[i], findings);
	fill_pool(&search);
	for (size_t i = 0; i < findings->count; i++) {
		struct finding finding = findings->items[i];

		if (search.is_renamed[finding.function] ||
		    (finding.direction > 0 && has_only_moved(&search, &finding)))
			moved += finding.direction > 0;
		else
			findings->items[kept++] = finding;
	}
	findings->count = kept;
	series_release(&search.sum);
	free(search.is_renamed);
	free(search.is_in_pool);
	free(search.pool);
	free(search.sums);
	return moved;
}
