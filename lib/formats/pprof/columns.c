#include "formats/pprof/columns.h"

#include "formats/pprof/types.h"

static bool is_wanted(const struct column_matcher *matcher, struct span name)
{
	for (size_t i = 0; i < matcher->wanted->count; i++)
		if (span_equal(span_of(matcher->wanted->items[i]), name))
			return true;
	return !matcher->wanted->count;
}

static struct pprof_type map_type(struct column_matcher *matcher, const Wire__ValueType *from)
{
	struct interner *strings = &matcher->pprof->strings;
	uint32_t name = interner_add(strings, wire_string(matcher->wire, from->name));

	return (struct pprof_type){ name,
		                    interner_add(strings, wire_string(matcher->wire, from->unit)) };
}

/* Fails, listing the profile's types, if it has none called `name`. */
static bool check_type(const Wire__Profile *wire, const char *name, struct error *error)
{
	const struct sample_options options = { .types = { .items = &name, .count = 1 } };
	struct column column;
	bool ok;

	column_init(&column, &options, NULL);
	ok = column_find(&column, wire, error) &&
	     (span_equal(column.found->name, span_of(name)) ||
	      chooser_fail(&column.chooser, column.types, name, error));
	column_release(&column);
	return ok;
}

static bool take_first_types(struct column_matcher *matcher, const char *file, struct error *error)
{
	const Wire__Profile *wire = matcher->wire;

	for (size_t i = 0; i < matcher->wanted->count; i++)
		if (!check_type(wire, matcher->wanted->items[i], error))
			return false;
	for (size_t i = 0; i < wire->n_types; i++)
		if (is_wanted(matcher, wire_string(wire, wire->types[i]->name)))
			ARRAY_PUSH(matcher->pprof->types, map_type(matcher, wire->types[i]));
	matcher->first_file = file;
	return true;
}

static bool fail_types(const struct column_matcher *matcher, struct error *error)
{
	const struct pprof *pprof = matcher->pprof;
	struct buffer own = { 0 }, first = { 0 };

	wire_add_types(&own, matcher->wire);
	for (size_t i = 0; i < pprof->types.count; i++)
		buffer_printf(&first, "%s%s/%s", i ? ", " : "",
		              EXCERPT(pprof_string(pprof, pprof->types.items[i].name)),
		              EXCERPT(pprof_string(pprof, pprof->types.items[i].unit)));
	error_format(
		error,
		"its sample types (%s) do not match those of %s (%s); pick common ones with --type",
		buffer_string(&own), matcher->first_file, buffer_string(&first));
	buffer_release(&own);
	buffer_release(&first);
	return false;
}

static bool multiply(int64_t *value, int64_t factor, struct error *error)
{
	return pprof_accumulate(value, *value, factor - 1, error);
}

/* Finds the result's column `at` in the profile, and brings both to the finer unit. */
static bool match_column(struct column_matcher *matcher, size_t at, struct error *error)
{
	struct pprof *pprof = matcher->pprof;
	struct pprof_type *type = &pprof->types.items[at];
	struct conversion conversion;
	size_t first = 0, index;

	/* Types that share a name pair up in order. */
	for (size_t earlier = 0; earlier < at; earlier++)
		if (pprof->types.items[earlier].name == type->name)
			first = matcher->columns.items[earlier].index + 1;
	index = wire_find_column(matcher->wire, pprof_string(pprof, type->name), first);
	if (index == NO_COLUMN ||
	    !units_convert(pprof_string(pprof, type->unit),
	                   wire_string(matcher->wire, matcher->wire->types[index]->unit),
	                   &conversion))
		return fail_types(matcher, error);
	ARRAY_PUSH(matcher->columns, (struct source_column){ index, conversion.new_factor });
	if (conversion.old_factor == 1)
		return true;
	*type = map_type(matcher, matcher->wire->types[index]);
	for (size_t i = at; i < pprof->values.count; i += pprof->types.count)
		if (!multiply(&pprof->values.items[i], conversion.old_factor, error))
			return false;
	return true;
}

static bool match_columns(struct column_matcher *matcher, struct error *error)
{
	if (!matcher->wanted->count && matcher->wire->n_types != matcher->pprof->types.count)
		return fail_types(matcher, error);
	matcher->columns.count = 0;
	for (size_t i = 0; i < matcher->pprof->types.count; i++)
		if (!match_column(matcher, i, error))
			return false;
	return true;
}

/* Under --type, profiles of different kinds may meet, and then no period is right. */
static bool merge_period(struct column_matcher *matcher, const char *file, struct error *error)
{
	const Wire__Profile *wire = matcher->wire;
	struct pprof *pprof = matcher->pprof;
	struct pprof_type *old = &pprof->period_type;
	struct conversion conversion = { 1, 1 };
	int64_t period = wire->period;

	if (wire->period_type && (wire->period_type->name || wire->period_type->unit)) {
		struct pprof_type type = map_type(matcher, wire->period_type);

		if (!matcher->period_file) {
			matcher->period_file = file;
			*old = type;
		}
		matcher->periods_differ |=
			type.name != old->name ||
			!units_convert(pprof_string(pprof, old->unit),
		                       pprof_string(pprof, type.unit), &conversion);
		if (matcher->periods_differ && !matcher->wanted->count)
			return FAIL(
				error,
				"its period type %s/%s does not match %s/%s of %s; name the sample types with --type to merge anyway",
				EXCERPT(pprof_string(pprof, type.name)),
				EXCERPT(pprof_string(pprof, type.unit)),
				EXCERPT(pprof_string(pprof, old->name)),
				EXCERPT(pprof_string(pprof, old->unit)), matcher->period_file);
		if (conversion.old_factor > 1)
			*old = type;
	}
	if (!multiply(&pprof->period, conversion.old_factor, error) ||
	    !multiply(&period, conversion.new_factor, error))
		return false;
	pprof->period = pprof->period ? MAX(pprof->period, period) : period;
	return true;
}

bool columns_match(struct column_matcher *matcher, const Wire__Profile *wire, const char *file,
                   struct error *error)
{
	struct pprof *pprof = matcher->pprof;
	struct span default_type = wire_string(wire, wire->default_type);

	matcher->wire = wire;
	if (!pprof->default_type && is_wanted(matcher, default_type))
		pprof->default_type = interner_add(&pprof->strings, default_type);
	return (matcher->first_file || take_first_types(matcher, file, error)) &&
	       match_columns(matcher, error) && merge_period(matcher, file, error);
}

void columns_finish(struct column_matcher *matcher)
{
	if (matcher->periods_differ) {
		matcher->pprof->period_type = (struct pprof_type){ 0 };
		matcher->pprof->period = 0;
	}
	ARRAY_RELEASE(matcher->columns);
}
