#include "ops/runs.h"

/* One function in one run. */
struct observation {
	struct observation *previous;
	uint32_t run;
	double self, total;
};

void runs_add(struct runs *runs, const char *name, bool is_before, const struct ranking *ranking)
{
	struct run run = { name, weight_to_double(ranking->now.total), ranking->now.unit, 1, 1 };

	for (size_t i = 0; i < ranking->rows.count; i++) {
		const struct ranked *row = &ranking->rows.items[i];
		uint32_t id = interner_add(&runs->names, row->name);
		struct observation *seen = arena_alloc(&runs->arena, sizeof *seen);
		struct run_function *function;

		if (id == runs->functions.count)
			ARRAY_PUSH(runs->functions,
			           (struct run_function){ .last_call_in = NO_ID,
			                                  .last_call_out = NO_ID });
		function = &runs->functions.items[id];
		*seen = (struct observation){ function->last, (uint32_t)runs->list.count,
			                      weight_to_double(row->now.self),
			                      weight_to_double(row->now.total) };
		function->last = seen;
		function->run_count++;
		function->count_before += is_before;
		function->peak_share =
			MAX(function->peak_share, MAX(seen->total, -seen->total) / run.total);
	}
	ARRAY_PUSH(runs->list, run);
	runs->before_count += is_before;
}

static void add_call(struct runs *runs, uint32_t caller, uint32_t callee)
{
	struct run_function *functions = runs->functions.items;
	uint32_t index = (uint32_t)runs->calls.count;

	if (caller == NO_ID || callee == NO_ID || caller == callee ||
	    id_map_add(&runs->call_indexes, (uint64_t)caller << 32 | callee, index) != index)
		return;
	ARRAY_PUSH(runs->calls, (struct call){ caller, callee, functions[callee].last_call_in,
	                                       functions[caller].last_call_out });
	functions[callee].last_call_in = functions[caller].last_call_out = index;
}

void runs_add_calls(struct runs *runs, const struct profile *profile)
{
	uint32_t count = interner_count(&profile->names);
	uint32_t *functions = ids_new(count), *last_callers = ids_new(count);

	interner_find_all(&runs->names, profile->names.strings.items, count, functions);
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		for (uint32_t level = 1; level < stack->depth; level++) {
			uint32_t caller = stack->frames[level - 1], callee = stack->frames[level];

			if (last_callers[callee] != caller)
				add_call(runs, functions[caller], functions[callee]);
			last_callers[callee] = caller;
		}
	}
	free(functions);
	free(last_callers);
}

/* `indexes` has the new index of each run, or NO_ID. */
static void renumber(struct run_function *function, const uint32_t *indexes, size_t before_count)
{
	function->run_count = function->count_before = 0;
	for (struct observation **link = &function->last; *link;) {
		if (((*link)->run = indexes[(*link)->run]) == NO_ID) {
			*link = (*link)->previous;
			continue;
		}
		function->run_count++;
		function->count_before += (*link)->run < before_count;
		link = &(*link)->previous;
	}
}

void runs_set_aside(struct runs *runs, const bool *goes)
{
	uint32_t *indexes = ids_new(runs->list.count), kept = 0;
	size_t before_count = 0;

	for (size_t i = 0; i < runs->list.count; i++) {
		if (goes[i]) {
			ARRAY_PUSH(runs->set_aside, runs->list.items[i]);
			continue;
		}
		before_count += i < runs->before_count;
		runs->list.items[indexes[i] = kept++] = runs->list.items[i];
	}
	for (size_t i = 0; kept < runs->list.count && i < runs->functions.count; i++)
		renumber(&runs->functions.items[i], indexes, before_count);
	runs->list.count = kept;
	runs->before_count = before_count;
	free(indexes);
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
	ARRAY_RELEASE(runs->calls);
	id_map_release(&runs->call_indexes);
	ARRAY_RELEASE(runs->set_aside);
	interner_release(&runs->names);
	arena_release(&runs->arena);
}
