#include "formats/pprof/types.h"

bool units_conflict(struct span a, struct span b)
{
	enum quantity first = unit_measure(a).quantity, second = unit_measure(b).quantity;

	return (first == QUANTITY_TIME && second == QUANTITY_SIZE) ||
	       (first == QUANTITY_SIZE && second == QUANTITY_TIME);
}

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
	error_format(error, "there is no sample type '%s'; it has %s", name, buffer_string(&types));
	buffer_release(&types);
	return false;
}

static bool fail_to_match(const struct column *column, const Wire__Profile *wire,
                          struct error *error)
{
	struct buffer types = { 0 };

	wire_add_types(&types, wire);
	error_format(
		error,
		"its sample types (%s) cannot be added to %s/%s of %s; choose a common one with --type",
		buffer_string(&types), EXCERPT(buffer_span(&column->name)),
		EXCERPT(buffer_span(&column->unit)), column->first_file);
	buffer_release(&types);
	return false;
}

bool column_find(struct column *column, const Wire__Profile *wire, const char *file, size_t *index,
                 struct conversion *conversion, struct error *error)
{
	const char *asked = column->wanted ? column->wanted : column->preferred;
	struct span unit;

	if (!column->first_file) {
		*index = asked ? wire_find_column(wire, span_of(asked), 0) : NO_COLUMN;
		if (*index == NO_COLUMN && column->wanted)
			return wire_fail_no_type(wire, column->wanted, error);
		if (*index == NO_COLUMN)
			*index = wire_default_column(wire);
		column->first_file = file;
		buffer_set(&column->name, wire_string(wire, wire->types[*index]->name));
		buffer_set(&column->unit, wire_string(wire, wire->types[*index]->unit));
	} else if ((*index = wire_find_column(wire, buffer_span(&column->name), 0)) == NO_COLUMN) {
		return fail_to_match(column, wire, error);
	}
	unit = wire_string(wire, wire->types[*index]->unit);
	if (!units_convert(buffer_span(&column->unit), unit, conversion))
		return fail_to_match(column, wire, error);
	if (conversion->old_factor > 1)
		buffer_set(&column->unit, unit);
	return true;
}

void column_release(struct column *column)
{
	buffer_release(&column->name);
	buffer_release(&column->unit);
}
