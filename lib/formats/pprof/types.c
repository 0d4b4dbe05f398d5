#include "formats/pprof/types.h"

size_t wire_find_column(const Wire__Profile *wire, struct span name, size_t first)
{
	for (size_t i = first; i < wire->n_types; i++)
		if (span_equal(wire_string(wire, wire->types[i]->name), name))
			return i;
	return NO_COLUMN;
}

size_t wire_default_column(const Wire__Profile *wire)
{
	size_t index = wire->default_type
	                       ? wire_find_column(wire, wire_string(wire, wire->default_type), 0)
	                       : NO_COLUMN;

	return index == NO_COLUMN ? wire->n_types - 1 : index;
}

void wire_add_types(struct buffer *out, const Wire__Profile *wire)
{
	for (size_t i = 0; i < wire->n_types; i++)
		buffer_printf(out, "%s%s/%s", i ? ", " : "",
		              EXCERPT(wire_string(wire, wire->types[i]->name)),
		              EXCERPT(wire_string(wire, wire->types[i]->unit)));
}

void column_init(struct column *column, const struct sample_options *options, const char *preferred)
{
	static const struct event_rules rules = { .noun = "sample type" };

	*column = (struct column){ .preferred = preferred };
	chooser_init(&column->chooser, options, &rules);
}

/* Plain counts stand for the period, if that is a time. */
static struct sampling wire_sampling(const Wire__Profile *wire)
{
	const Wire__ValueType *type = wire->period_type;
	struct measure measure = unit_measure(wire_string(wire, type ? type->unit : 0));

	if (!type || measure.quantity != QUANTITY_TIME || wire->period <= 0 ||
	    wire->period > INT64_MAX / measure.size)
		return (struct sampling){ 0 };
	return sampling_of(wire_string(wire, type->name), wire->period * measure.size);
}

bool column_find(struct column *column, const Wire__Profile *wire, struct error *error)
{
	size_t usual = column->preferred ? wire_find_column(wire, span_of(column->preferred), 0)
	                                 : NO_COLUMN;

	usual = usual == NO_COLUMN ? wire_default_column(wire) : usual;
	column->types.count = 0;
	for (size_t i = 0; i < wire->n_types; i++) {
		struct event type = { .name = wire_string(wire, wire->types[i]->name),
			              .rank = i == usual };

		type.unit = unit_of(type.name, wire_string(wire, wire->types[i]->unit));
		if (!unit_is_known(&type.unit))
			type.unit.sampling = wire_sampling(wire);
		ARRAY_PUSH(column->types, type);
	}
	if (!chooser_choose(&column->chooser, column->types, error))
		return false;
	/* Types may share a name. */
	column->index = column->types.items[usual].is_chosen ? usual : 0;
	while (!column->types.items[column->index].is_chosen)
		column->index++;
	column->found = &column->types.items[column->index];
	return true;
}

static bool is_all_zero(const Wire__Profile *wire, size_t column)
{
	for (size_t i = 0; i < wire->n_samples; i++)
		if (wire->samples[i]->values[column])
			return false;
	return true;
}

bool column_advise(const struct column *column, const Wire__Profile *wire, struct error *advice)
{
	if (column->chooser.options->types.count || !is_all_zero(wire, column->index))
		return false;
	for (size_t other = wire->n_types; other--;) {
		if (is_all_zero(wire, other))
			continue;
		error_format(advice, "sample type '%s' is all zero here; try --type %s",
		             EXCERPT(column->found->name),
		             EXCERPT(wire_string(wire, wire->types[other]->name)));
		return true;
	}
	return false;
}

void column_release(struct column *column)
{
	chooser_release(&column->chooser);
	ARRAY_RELEASE(column->types);
}
