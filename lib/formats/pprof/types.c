#include "formats/pprof/types.h"

#include <strings.h>

enum quantity { TIME, SIZE, COUNT };

struct unit {
	const char *spellings; /* parted by `|`; each may also take an s */
	enum quantity quantity;
	int64_t size; /* divides that of every larger unit of the quantity */
};

static const struct unit *find_unit(struct span name)
{
	static const struct unit units[] = {
		{ "nanosecond|ns", TIME, 1 },
		{ "microsecond|us|\xc2\xb5s|\xce\xbcs", TIME, 1000 },
		{ "millisecond|ms", TIME, 1000000 },
		{ "second|sec|s", TIME, 1000000000 },
		{ "minute|min", TIME, 60000000000 },
		{ "hour|hr", TIME, 3600000000000 },
		{ "byte|b", SIZE, 1 },
		{ "kilobyte|kbyte|kb|kib", SIZE, (int64_t)1 << 10 },
		{ "megabyte|mbyte|mb|mib", SIZE, (int64_t)1 << 20 },
		{ "gigabyte|gbyte|gb|gib", SIZE, (int64_t)1 << 30 },
		{ "terabyte|tbyte|tb|tib", SIZE, (int64_t)1 << 40 },
		{ "count", COUNT, 1 },
	};

	for (size_t i = 0; i < LENGTH(units); i++) {
		for (struct span rest = span_of(units[i].spellings); rest.size;) {
			struct span spelling = span_take_until(&rest, '|');
			bool is_plural = name.size == spelling.size + 1 && span_last(name) == 's';

			if ((is_plural || name.size == spelling.size) &&
			    strncasecmp(name.data, spelling.data, spelling.size) == 0)
				return &units[i];
		}
	}
	return NULL;
}

bool units_convert(struct span old_unit, struct span new_unit, struct conversion *conversion)
{
	const struct unit *a, *b;

	*conversion = (struct conversion){ 1, 1 };
	if (span_equal(old_unit, new_unit))
		return true;
	a = find_unit(old_unit);
	b = find_unit(new_unit);
	if (!a || !b || a->quantity != b->quantity)
		return false;
	*conversion = (struct conversion){ a->size / MIN(a->size, b->size),
		                           b->size / MIN(a->size, b->size) };
	return true;
}

bool units_conflict(struct span a, struct span b)
{
	const struct unit *first = find_unit(a), *second = find_unit(b);

	return first && second && first->quantity != second->quantity && first->quantity != COUNT &&
	       second->quantity != COUNT;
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
