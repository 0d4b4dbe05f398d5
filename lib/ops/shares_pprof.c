#include "ops/shares_pprof.h"

#include "formats/pprof/pgo.h"
#include "formats/pprof/prune.h"

void line_counter_init(struct line_counter *counter, struct shares *shares, const struct job *job,
                       struct error *advice)
{
	*counter = (struct line_counter){ .shares = shares, .job = job, .advice = advice };
	column_init(&counter->column, &shares->options->plan.samples, PREFERRED_TYPE);
}

static uint32_t map_string(struct line_counter *counter, int64_t index)
{
	if (counter->strings[index] == NO_ID)
		counter->strings[index] =
			interner_add(&counter->shares->strings, wire_string(counter->wire, index));
	return counter->strings[index];
}

/* A line with only its function's name and its place in that function. */
static struct key_line key_line_of(struct line_counter *counter, const Wire__Line *line)
{
	const Wire__Function *function = wire_function(counter->wire, line);

	counter->shares->has_lines |= line->line != 0;
	return (struct key_line){
		.name = map_string(counter, wire_function_name(counter->wire, function)),
		.line = (int64_t)((uint64_t)line->line - (uint64_t)function->start_line),
	};
}

/* Only proportions matter, so values count as billionths, whose sums cannot overflow. */
static weight converted(const struct line_counter *counter, weight value)
{
	return counter->factor == 1 ? value
	                            : weight_scale(value, counter->factor, 1, ROUND_NEAREST);
}

static void add_site(struct line_counter *counter, const Wire__Location *location, weight value)
{
	if (!location->n_lines || !location->lines[location->n_lines - 1]->function_id)
		return;
	counter->key.count = 0;
	for (size_t i = location->n_lines; i--;) {
		const Wire__Function *function = wire_function(counter->wire, location->lines[i]);
		struct key_line line = key_line_of(counter, location->lines[i]);
		bool is_outermost = !counter->key.count;

		line.system_name = map_string(counter, is_outermost ? function->system_name : 0);
		line.file = map_string(counter, function->file);
		line.column = is_outermost ? 0 : location->lines[i]->column;
		ARRAY_PUSH(counter->key, line);
	}
	shares_add_lines(counter->shares, counter->key.items, counter->key.count,
	                 converted(counter, value));
}

/* Location i from the leaf gets (i + 1) times the value, and the root nothing, as in gVisor. */
static void count_sites(struct line_counter *counter, size_t column, weight *sums)
{
	const Wire__Profile *wire = counter->wire;

	for (size_t i = 0; i < wire->n_samples; i++) {
		const Wire__Sample *sample = wire->samples[i];
		weight added = 0, value = sample->values[column];

		for (size_t level = 0; level + 1 < sample->n_location_ids; level++)
			sums[sample->location_ids[level] - 1] += added += value;
	}
	for (size_t i = 0; i < wire->n_locations; i++)
		if (sums[i])
			add_site(counter, wire->locations[i], sums[i]);
}

static void add_call(struct line_counter *counter, const Wire__Line *caller,
                     const Wire__Line *callee, weight value)
{
	struct key_line key[2];

	key[0] = key_line_of(counter, caller);
	key[1] = (struct key_line){ .name = key_line_of(counter, callee).name };
	shares_add_lines(counter->shares, key, LENGTH(key), converted(counter, value));
}

/* Go's compiler reads the calls between the two locations nearest the leaf, and inside them. */
static void count_calls(struct line_counter *counter, size_t column, weight *sums)
{
	const Wire__Profile *wire = counter->wire;

	for (size_t i = 0; i < wire->n_samples; i++) {
		const Wire__Sample *sample = wire->samples[i];
		const Wire__Line *callee = NULL;
		weight value = sample->values[column];

		for (size_t at = 0; value && at < MIN(sample->n_location_ids, PGO_LOCATIONS);
		     at++) {
			const Wire__Location *location =
				wire_location(wire, sample->location_ids[at]);

			sums[sample->location_ids[at] - 1] += value;
			if (callee && location->n_lines)
				add_call(counter, location->lines[0], callee, value);
			callee = location->n_lines ? location->lines[location->n_lines - 1] : NULL;
		}
	}
	for (size_t i = 0; i < wire->n_locations; i++)
		for (size_t at = 1; sums[i] && at < wire->locations[i]->n_lines; at++)
			add_call(counter, wire->locations[i]->lines[at],
			         wire->locations[i]->lines[at - 1], sums[i]);
}

static bool choose_keys(struct line_counter *counter, const Wire__Profile *wire,
                        struct error *error)
{
	struct shares *shares = counter->shares;
	enum share_key by = shares->options->by;

	for (size_t i = 0; i < wire->n_comments; i++)
		if (span_equal(wire_string(wire, wire->comments[i]), PGO_COMMENT))
			by = BY_CALL;
	if (shares->list.count && by != shares->by)
		return FAIL(error, "only some profiles of %s were trimmed for PGO; use --by=call",
		            shares->name);
	shares->by = by;
	return true;
}

/* Brings the sums so far and the next profile to the finer of their units. */
static bool agree(struct line_counter *counter, const struct unit *unit, const char *name,
                  bool has_samples, struct error *error)
{
	struct shares *shares = counter->shares;
	struct unit old_unit = counter->agreement.unit;

	if (!agreement_add(&counter->agreement, unit, name, has_samples, error))
		return false;
	counter->factor = agreement_factor(&counter->agreement, &old_unit);
	for (size_t i = 0; counter->factor > 1 && i < shares->list.count; i++)
		shares->list.items[i].sum = converted(counter, shares->list.items[i].sum);
	counter->factor = agreement_factor(&counter->agreement, unit);
	return true;
}

bool line_counter_add(void *context, Wire__Profile *wire, struct position position,
                      struct error *error)
{
	struct line_counter *counter = context;
	struct column *column = &counter->column;
	weight *sums; /* for each location */

	if (name_options_are_used(&counter->shares->options->plan.names))
		return FAIL(error,
		            "the name options do not reach its sites or calls; use --by=total");
	if (!column_find(column, wire, error) ||
	    !agree(counter, &column->found->unit, position.name, wire->n_samples != 0, error) ||
	    !choose_keys(counter, wire, error) || !wire_prune(wire, counter->job, position, error))
		return false;
	column_advise(column, wire, counter->advice);
	counter->wire = wire;
	counter->strings = ids_new(wire->n_strings);
	sums = memory_zeroed(wire->n_locations, sizeof *sums);
	(counter->shares->by == BY_SITE ? count_sites : count_calls)(counter, column->index, sums);
	free(sums);
	free(counter->strings);
	return true;
}

void line_counter_release(struct line_counter *counter)
{
	column_release(&counter->column);
	ARRAY_RELEASE(counter->key);
}
