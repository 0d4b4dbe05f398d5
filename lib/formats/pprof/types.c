#include "formats/pprof/types.h"

#include "read/job.h"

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

bool wire_fail_no_type(const Wire__Profile *wire, const char *name, struct error *error)
{
	struct buffer types = { 0 };

	wire_add_types(&types, wire);
	error_format(error, "there is no sample type '%s'; it has %s%s", name,
	             buffer_string(&types), type_advice(name));
	buffer_release(&types);
	return false;
}

bool column_find(struct column *column, const Wire__Profile *wire, size_t *index, struct unit *unit,
                 struct error *error)
{
	const char *asked = column->wanted ? column->wanted : column->preferred;
	struct span name;

	*index = column->has_name ? wire_find_column(wire, buffer_span(&column->name), 0)
	                          : NO_COLUMN;
	if (*index == NO_COLUMN && asked)
		*index = wire_find_column(wire, span_of(asked), 0);
	if (*index == NO_COLUMN && column->wanted)
		return wire_fail_no_type(wire, column->wanted, error);
	if (*index == NO_COLUMN)
		*index = wire_default_column(wire);
	name = wire_string(wire, wire->types[*index]->name);
	if (!column->has_name)
		buffer_set(&column->name, name);
	column->has_name = true;
	*unit = unit_of(name, wire_string(wire, wire->types[*index]->unit));
	return true;
}

static bool is_all_zero(const Wire__Profile *wire, size_t column)
{
	for (size_t i = 0; i < wire->n_samples; i++)
		if (wire->samples[i]->values[column])
			return false;
	return true;
}

bool column_advise(const struct column *column, const Wire__Profile *wire, size_t index,
                   struct error *advice)
{
	if (column->wanted || !is_all_zero(wire, index))
		return false;
	for (size_t other = wire->n_types; other--;) {
		if (is_all_zero(wire, other))
			continue;
		error_format(advice, "sample type '%s' is all zero here; try --type %s",
		             EXCERPT(wire_string(wire, wire->types[index]->name)),
		             EXCERPT(wire_string(wire, wire->types[other]->name)));
		return true;
	}
	return false;
}

void column_release(struct column *column)
{
	buffer_release(&column->name);
}
