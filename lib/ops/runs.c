#include "ops/runs.h"

/* One function in one run. */
struct observation {
	struct observation *previous;
	size_t run;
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
		*seen = (struct observation){ function->last, runs->list.count,
			                      weight_to_double(row->now.self),
			                      weight_to_double(row->now.total) };
		function->last = seen;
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

void runs_get_totals(const struct runs *runs, double *totals)
{
	for (size_t i = 0; i < runs->list.count; i++)
		totals[i] = runs->list.items[i].total * runs->list.items[i].factor;
}

void runs_get_function(const struct runs *runs, uint32_t function, double *selves, double *totals)
{
	const struct observation *seen = runs->functions.items[function].last;

	for (size_t i = 0; i < runs->list.count; i++)
		selves[i] = totals[i] = 0;
	for (; seen; seen = seen->previous) {
		selves[seen->run] = seen->self * runs->list.items[seen->run].factor;
		totals[seen->run] = seen->total * runs->list.items[seen->run].factor;
	}
}

void runs_release(struct runs *runs)
{
	ARRAY_RELEASE(runs->list);
	ARRAY_RELEASE(runs->functions);
	interner_release(&runs->names);
	arena_release(&runs->arena);
}
