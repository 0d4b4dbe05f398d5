#include "ops/runs.h"

/* One function in one run. */
struct observation {
	struct observation *previous;
	uint32_t run;
	double self, total;
};

void runs_add(struct runs *runs, const struct ranking *ranking)
{
	struct run run = { weight_to_double(ranking->now.total), ranking->now.unit, 1 };

	for (size_t i = 0; i < ranking->rows.count; i++) {
		const struct ranked *row = &ranking->rows.items[i];
		uint32_t id = interner_add(&runs->names, row->name);
		struct observation *seen = arena_alloc(&runs->arena, sizeof *seen);
		struct run_function *function;

		if (id == runs->functions.count)
			ARRAY_PUSH(runs->functions, (struct run_function){ 0 });
		function = &runs->functions.items[id];
		*seen = (struct observation){ function->last, (uint32_t)runs->list.count,
			                      weight_to_double(row->now.self),
			                      weight_to_double(row->now.total) };
		function->last = seen;
		function->run_count++;
		function->peak_share =
			MAX(function->peak_share, MAX(seen->total, -seen->total) / run.total);
	}
	ARRAY_PUSH(runs->list, run);
}

void runs_set_unit(struct runs *runs, const struct agreement *agreement)
{
	runs->unit = agreement->unit;
	for (struct run *run = runs->list.items; run < runs->list.items + runs->list.count; run++)
		run->factor = (double)agreement_factor(agreement, &run->unit);
}

void series_init(struct series *series, const struct runs *runs)
{
	*series = (struct series){ memory_alloc(runs->list.count, sizeof *series->runs),
		                   memory_alloc(runs->list.count, sizeof *series->values), 0 };
}

void series_release(struct series *series)
{
	free(series->runs);
	free(series->values);
}

void series_scale(struct series *to, const struct series *from, const double *factors)
{
	to->count = from->count;
	for (size_t i = 0; i < from->count; i++) {
		to->runs[i] = from->runs[i];
		to->values[i] = from->values[i] * factors[from->runs[i]];
	}
}

void series_add_to(const struct series *series, double factor, double *sums)
{
	for (size_t i = 0; i < series->count; i++)
		sums[series->runs[i]] += factor * series->values[i];
}

void series_set(struct series *series, const struct runs *runs, const double *values)
{
	series->count = runs->list.count;
	for (uint32_t run = 0; run < series->count; run++) {
		series->runs[run] = run;
		series->values[run] = values[run];
	}
}

void runs_get_totals(const struct runs *runs, struct series *totals)
{
	for (size_t i = 0; i < runs->list.count; i++)
		totals->values[i] = runs->list.items[i].total * runs->list.items[i].factor;
	series_set(totals, runs, totals->values);
}

void runs_get_function(const struct runs *runs, uint32_t function, struct series *selves,
                       struct series *totals)
{
	const struct observation *seen = runs->functions.items[function].last;
	size_t i = selves->count = totals->count = runs->functions.items[function].run_count;

	for (; i--; seen = seen->previous) {
		selves->runs[i] = totals->runs[i] = seen->run;
		selves->values[i] = seen->self * runs->list.items[seen->run].factor;
		totals->values[i] = seen->total * runs->list.items[seen->run].factor;
	}
}

struct difference runs_compare(const struct runs *runs, const struct series *series)
{
	size_t before = 0;

	while (before < series->count && series->runs[before] < runs->before_count)
		before++;
	return welch_compare(summarize(series->values, before, runs->before_count),
	                     summarize(series->values + before, series->count - before,
	                               runs->list.count - runs->before_count));
}

void runs_release(struct runs *runs)
{
	ARRAY_RELEASE(runs->list);
	ARRAY_RELEASE(runs->functions);
	interner_release(&runs->names);
	arena_release(&runs->arena);
}
