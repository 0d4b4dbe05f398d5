/*
 * Go sums the weights of calls, by the caller's name, the line counted from its start, and the
 * callee's name. It looks only at a sample's two locations nearest the leaf. It skips a call
 * between two lines that agree in all of that and in their address, so a leaf and its caller must
 * keep having equal or different addresses.
 */
#include "formats/pprof/pgo.h"

#include "formats/pprof/merge.h"
#include "formats/pprof/types.h"

enum { AS_LEAF = 1, AS_CALLER = 2 };

struct reducer {
	struct merger *merger;
	const char *type;
	struct interner addresses; /* of callers */
};

/* The name of the column's type if Go can use it; else NULL. */
static const char *usable_type(const Wire__Profile *wire, size_t column)
{
	static const char *const types[][2] = { { "samples", "count" }, { "cpu", "nanoseconds" } };

	for (size_t i = 0; i < LENGTH(types); i++)
		if (span_equal(wire_string(wire, wire->types[column]->name),
		               span_of(types[i][0])) &&
		    span_equal(wire_string(wire, wire->types[column]->unit), span_of(types[i][1])))
			return types[i][0];
	return NULL;
}

/* Go takes the first that it can use. Later profiles must have the same one. */
static bool find_column(struct reducer *reducer, const Wire__Profile *wire, size_t *column,
                        struct error *error)
{
	struct buffer types = { 0 };

	for (*column = 0; *column < wire->n_types; ++*column) {
		const char *type = usable_type(wire, *column);

		if (type && (!reducer->type || strcmp(type, reducer->type) == 0)) {
			reducer->type = type;
			return true;
		}
	}
	wire_add_types(&types, wire);
	error_format(error,
	             "Go needs a CPU profile, in samples/count or cpu/nanoseconds, and this has %s",
	             buffer_string(&types));
	buffer_release(&types);
	return reducer->type && FAIL_IN(error, "sample type '%s' cannot be used", reducer->type);
}

/* Sets the `uses` of the locations that are left, by index. */
static bool reduce_samples(Wire__Profile *wire, size_t column, uint8_t *uses, struct error *error)
{
	wire->types += column;
	wire->n_types = 1;
	for (size_t i = 0; i < wire->n_samples; i++) {
		Wire__Sample *sample = wire->samples[i];

		sample->values += column;
		sample->n_values = 1;
		sample->n_labels = 0;
		sample->n_location_ids = MIN(sample->n_location_ids, PGO_LOCATIONS);
		if (sample->values[0] < 0)
			return FAIL(
				error,
				"it has negative weights; give Go a recorded profile, not a difference");
		for (size_t at = 0; sample->values[0] && at < sample->n_location_ids; at++)
			uses[sample->location_ids[at] - 1] |= at ? AS_CALLER : AS_LEAF;
	}
	return true;
}

/*
 * A leaf's address is compared only with its caller's, so one that no caller has becomes 0, and the
 * leaves of one line become one location. Returns true if one of its functions has a start line.
 */
static bool reduce_location(struct reducer *reducer, const Wire__Profile *wire,
                            Wire__Location *location)
{
	uint32_t number =
		interner_find(&reducer->addresses, (struct span){ (char *)&location->address,
	                                                          sizeof location->address });
	bool has_start_line = false;

	location->address = number == NO_ID ? 0 : number + 1;
	location->mapping_id = 0;
	location->is_folded = false;
	for (size_t i = 0; i < location->n_lines; i++) {
		location->lines[i]->column = 0;
		has_start_line |= wire_function(wire, location->lines[i])->start_line != 0;
	}
	return has_start_line;
}

static bool reduce_locations(struct reducer *reducer, Wire__Profile *wire, const uint8_t *uses,
                             struct error *error)
{
	bool has_start_line = false, has_location = false;

	for (size_t i = 0; i < wire->n_locations; i++)
		if (uses[i] & AS_CALLER)
			interner_add_bytes(&reducer->addresses, &wire->locations[i]->address,
			                   sizeof(uint64_t));
	for (size_t i = 0; i < wire->n_locations; i++) {
		has_location |= uses[i] != 0;
		if (uses[i])
			has_start_line |= reduce_location(reducer, wire, wire->locations[i]);
	}
	return has_start_line || !has_location ||
	       FAIL(error,
	            "its functions have no start lines, which Go needs; use a profile as Go 1.20 or later recorded it, not one made from folded text");
}

static bool add_profile(void *context, Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct reducer *reducer = context;
	uint8_t *uses = memory_zeroed(wire->n_locations, sizeof *uses);
	size_t column;
	bool ok = find_column(reducer, wire, &column, error) &&
	          reduce_samples(wire, column, uses, error) &&
	          reduce_locations(reducer, wire, uses, error);

	free(uses);
	for (size_t i = 0; i < wire->n_functions; i++)
		wire->functions[i]->system_name = wire->functions[i]->file = 0;
	wire->n_mappings = 0;
	wire->drop_frames = wire->keep_frames = wire->default_type = wire->doc_url = 0;
	return ok && merger_add(reducer->merger, wire, position, error);
}

bool pprof_trim_for_pgo(const struct job *job, const char *type, struct pprof *pprof,
                        struct error *error)
{
	struct reducer reducer = { .merger = merger_new(pprof, NULL), .type = type };
	bool ok = pprof_read(job, add_profile, &reducer, error);

	merger_finish(reducer.merger);
	interner_release(&reducer.addresses);
	if (interner_find(&pprof->strings, PGO_COMMENT) == NO_ID)
		ARRAY_PUSH(pprof->comments, interner_add(&pprof->strings, PGO_COMMENT));
	return ok;
}
