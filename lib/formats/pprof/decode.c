#include "formats/pprof/decode.h"

#include <inttypes.h>

#include "base/interner.h"
#include "formats/pprof/unpack.h"
#include "io/protobuf.h"

#define DAMAGED "; the file is damaged or truncated"

/* Matching columns by name is quadratic. */
#define MOST_TYPES 1024

/* The ids of one table. They are looked up only if they are not 1, 2, 3... already. */
struct id_table {
	const char *noun;
	size_t count;
	bool is_sparse;
	struct interner sparse;
};

struct checker {
	Wire__Profile *wire;
	struct id_table mappings, locations, functions;
	struct error *error;
};

static bool add_id(struct id_table *table, uint64_t id, struct error *error)
{
	if (!table->is_sparse && id == table->count + 1) {
		table->count++;
		return true;
	}
	if (!id)
		return FAIL(error, "a %s has no id" DAMAGED, table->noun);
	for (uint64_t earlier = 1; !table->is_sparse && earlier <= table->count; earlier++)
		interner_add_bytes(&table->sparse, &earlier, sizeof earlier);
	table->is_sparse = true;
	return interner_add_bytes(&table->sparse, &id, sizeof id) == table->count++ ||
	       FAIL(error,
	            "%s id %" PRIu64
	            " is repeated; uncompressed profiles cannot be joined with cat, so give them as separate files",
	            table->noun, id);
}

/* One more than the index of the entry with this id; 0 if there is none. */
static ALWAYS_INLINE uint64_t renumber(const struct id_table *table, uint64_t id)
{
	uint64_t index = table->is_sparse ? interner_find(&table->sparse,
	                                                  (struct span){ (char *)&id, sizeof id })
	                                  : id - 1;

	return index < table->count ? index + 1 : 0;
}

static ALWAYS_INLINE bool resolve(const struct id_table *table, uint64_t *id, struct error *error)
{
	uint64_t dense = renumber(table, *id);

	if (UNLIKELY(!dense))
		return FAIL(error, "dangling id: %s %" PRIu64 " is used but not defined" DAMAGED,
		            table->noun, *id);
	*id = dense;
	return true;
}

static bool check_string(const struct checker *checker, int64_t index)
{
	return (uint64_t)index < checker->wire->n_strings ||
	       FAIL(checker->error,
	            "string index %" PRId64 " is out of range: the table has %zu" DAMAGED, index,
	            checker->wire->n_strings);
}

static bool check_type(const struct checker *checker, const Wire__ValueType *type)
{
	return !type || (check_string(checker, type->name) && check_string(checker, type->unit));
}

static bool check_header(const struct checker *checker)
{
	const Wire__Profile *wire = checker->wire;
	bool ok =
		(wire->n_strings && !wire->strings[0].len) ||
		FAIL(checker->error,
	             "the string table is missing, or does not start with an empty string" DAMAGED);

	if (wire->n_types > MOST_TYPES)
		return FAIL(checker->error, "more than the limit of %d sample types", MOST_TYPES);
	for (size_t i = 0; ok && i < wire->n_types; i++)
		ok = check_type(checker, wire->types[i]);
	for (size_t i = 0; ok && i < wire->n_comments; i++)
		ok = check_string(checker, wire->comments[i]);
	return ok && check_type(checker, wire->period_type) &&
	       check_string(checker, wire->drop_frames) &&
	       check_string(checker, wire->keep_frames) &&
	       check_string(checker, wire->default_type) && check_string(checker, wire->doc_url);
}

static bool check_mapping(struct checker *checker, const Wire__Mapping *mapping)
{
	return add_id(&checker->mappings, mapping->id, checker->error) &&
	       check_string(checker, mapping->file) && check_string(checker, mapping->build_id);
}

static bool check_function(struct checker *checker, const Wire__Function *function)
{
	return add_id(&checker->functions, function->id, checker->error) &&
	       check_string(checker, function->name) &&
	       check_string(checker, function->system_name) &&
	       check_string(checker, function->file);
}

static bool check_location(struct checker *checker, Wire__Location *location)
{
	for (size_t i = 0; i < location->n_lines; i++)
		if (location->lines[i]->function_id &&
		    !resolve(&checker->functions, &location->lines[i]->function_id, checker->error))
			return false;
	location->mapping_id = renumber(&checker->mappings, location->mapping_id);
	return add_id(&checker->locations, location->id, checker->error);
}

static bool check_sample(const struct checker *checker, Wire__Sample *sample)
{
	/* Nearly all writers number their locations from 1, and then nothing has to change. */
	uint64_t unchanged = checker->locations.is_sparse ? 0 : checker->locations.count;

	for (size_t i = 0; i < sample->n_location_ids; i++)
		if (sample->location_ids[i] - 1 >= unchanged &&
		    !resolve(&checker->locations, &sample->location_ids[i], checker->error))
			return false;
	for (size_t i = 0; i < sample->n_labels; i++) {
		const Wire__Label *label = sample->labels[i];

		if (!check_string(checker, label->key) || !check_string(checker, label->text) ||
		    !check_string(checker, label->unit))
			return false;
	}
	return (sample->n_values && sample->n_values == checker->wire->n_types) ||
	       FAIL(checker->error,
	            "a sample has %zu values, but there are %zu sample types" DAMAGED,
	            sample->n_values, checker->wire->n_types);
}

static bool check_profile(struct checker *checker)
{
	const Wire__Profile *wire = checker->wire;
	bool ok = check_header(checker);

	for (size_t i = 0; ok && i < wire->n_mappings; i++)
		ok = check_mapping(checker, wire->mappings[i]);
	for (size_t i = 0; ok && i < wire->n_functions; i++)
		ok = check_function(checker, wire->functions[i]);
	for (size_t i = 0; ok && i < wire->n_locations; i++)
		ok = check_location(checker, wire->locations[i]);
	for (size_t i = 0; ok && i < wire->n_samples; i++)
		ok = check_sample(checker, wire->samples[i]);
	return ok;
}

Wire__Profile *pprof_decode(struct span message, struct arena *arena, struct error *error)
{
	/* No bytes at all is an empty profile: one with only the empty string. */
	static const char empty[] = { PPROF_STRING << 3 | WIRE_BYTES, 0 };
	struct checker checker = {
		.mappings.noun = "mapping",
		.locations.noun = "location",
		.functions.noun = "function",
		.error = error,
	};
	bool ok;

	checker.wire =
		pprof_unpack(message.size ? message : (struct span){ empty, sizeof empty }, arena);
	ok = checker.wire ? check_profile(&checker)
	                  : FAIL(error, "not a pprof profile, or a truncated or damaged one");
	interner_release(&checker.mappings.sparse);
	interner_release(&checker.locations.sparse);
	interner_release(&checker.functions.sparse);
	return ok ? checker.wire : NULL;
}
