#include "formats/pprof/merge.h"

#include "formats/pprof/reader.h"
#include "formats/pprof/sample_order.h"
#include "formats/pprof/types.h"

/* Where a column of the result is in the profile being added. */
struct source_column {
	size_t index;
	int64_t factor;
};

struct merger {
	struct pprof *pprof;
	const struct string_list *wanted;
	const char *first_file, *period_file;
	bool periods_differ;
	struct interner comments; /* the string indexes of those kept */
	ARRAY(struct source_column) columns;

	/* The profile being added, and what its entries have become so far; 0 for not yet. */
	const Wire__Profile *wire;
	uint32_t *strings, *mappings, *functions, *locations;

	ARRAY(uint32_t) known;
	ARRAY(struct pprof_label) labels;
	struct pprof_batch batch;
	size_t batched[HASH_BATCH]; /* the index of the sample, or id of the location, behind each
	                             */
};

static uint32_t map_string(struct merger *merger, int64_t index)
{
	if (!merger->strings[index] && index)
		merger->strings[index] =
			interner_add(&merger->pprof->strings, wire_string(merger->wire, index));
	return merger->strings[index];
}

static uint32_t map_mapping(struct merger *merger, uint64_t id)
{
	if (id && !merger->mappings[id]) {
		const Wire__Mapping *from = merger->wire->mappings[id - 1];
		struct pprof_mapping mapping = {
			.start = from->start,
			.limit = from->limit,
			.offset = from->offset,
			.has_functions = from->has_functions,
			.has_filenames = from->has_filenames,
			.has_line_numbers = from->has_line_numbers,
			.has_inline_frames = from->has_inline_frames,
		};

		mapping.file = map_string(merger, from->file);
		mapping.build_id = map_string(merger, from->build_id);
		merger->mappings[id] = pprof_add_mapping(merger->pprof, &mapping);
	}
	return merger->mappings[id];
}

static uint32_t map_function(struct merger *merger, uint64_t id)
{
	if (id && !merger->functions[id]) {
		const Wire__Function *from = merger->wire->functions[id - 1];
		struct pprof_function function = { .start_line = from->start_line };

		function.name = map_string(merger, from->name);
		function.system_name = map_string(merger, from->system_name);
		function.file = map_string(merger, from->file);
		merger->functions[id] = pprof_add_function(merger->pprof, function);
	}
	return merger->functions[id];
}

static void append_location(struct merger *merger, const Wire__Location *from)
{
	struct pprof_location location = { from->address, map_mapping(merger, from->mapping_id),
		                           from->is_folded != 0 };

	/* The same code may have been loaded at another address. */
	if (location.mapping)
		location.address += merger->pprof->mappings.items[location.mapping - 1].start -
		                    merger->wire->mappings[from->mapping_id - 1]->start;
	buffer_add_bytes(&merger->batch.bytes, &location, sizeof location);
	for (size_t i = 0; i < from->n_lines; i++) {
		struct pprof_line line = { from->lines[i]->line, from->lines[i]->column,
			                   map_function(merger, from->lines[i]->function_id), 0 };

		buffer_add_bytes(&merger->batch.bytes, &line, sizeof line);
	}
}

static uint32_t map_labels(struct merger *merger, const Wire__Sample *sample)
{
	merger->labels.count = 0;
	for (size_t i = 0; i < sample->n_labels; i++) {
		const Wire__Label *from = sample->labels[i];
		struct pprof_label label = { .number = from->number };

		label.key = map_string(merger, from->key);
		label.text = map_string(merger, from->text);
		label.unit = map_string(merger, from->unit);
		ARRAY_PUSH(merger->labels, label);
	}
	return pprof_add_labels(merger->pprof, merger->labels.items, merger->labels.count);
}

static bool has_weight(const struct merger *merger, const Wire__Sample *sample)
{
	for (size_t i = 0; i < merger->columns.count; i++)
		if (sample->values[merger->columns.items[i].index])
			return true;
	return false;
}

static void add_location_batch(struct merger *merger)
{
	size_t count = pprof_batch_add(&merger->batch, &merger->pprof->locations);

	for (size_t at = 0; at < count; at++)
		merger->locations[merger->batched[at]] = merger->batch.indexes[at] + 1;
}

/* Adds the locations that samples with weight refer to. */
static void add_locations(struct merger *merger)
{
	const Wire__Profile *wire = merger->wire;

	for (size_t i = 0; i < wire->n_samples; i++)
		for (size_t at = has_weight(merger, wire->samples[i])
		                         ? wire->samples[i]->n_location_ids
		                         : 0;
		     at--;)
			merger->locations[wire->samples[i]->location_ids[at]] = NO_ID;
	for (size_t id = 1; id <= wire->n_locations; id++) {
		if (!merger->locations[id])
			continue;
		merger->batched[merger->batch.count] = id;
		append_location(merger, wire_location(wire, id));
		if (pprof_batch_end_record(&merger->batch))
			add_location_batch(merger);
	}
	add_location_batch(merger);
}

static void append_sample(struct merger *merger, const Wire__Sample *from)
{
	struct pprof_sample *sample = pprof_batch_sample(&merger->batch, from->n_location_ids);
	const uint32_t *locations = merger->locations;

	sample->labels = map_labels(merger, from);
	for (size_t i = 0; i < from->n_location_ids; i++)
		sample->locations[i] = locations[from->location_ids[i]];
}

static bool add_sample_batch(struct merger *merger, struct error *error)
{
	size_t count = pprof_batch_add(&merger->batch, &merger->pprof->samples);

	for (size_t at = 0; at < count; at++)
		PREFETCH(pprof_sample_values(merger->pprof, merger->batch.indexes[at]));
	for (size_t at = 0; at < count; at++) {
		const int64_t *added = merger->wire->samples[merger->batched[at]]->values;
		int64_t *values = pprof_sample_values(merger->pprof, merger->batch.indexes[at]);

		for (size_t i = 0; i < merger->columns.count; i++) {
			struct source_column column = merger->columns.items[i];

			if (!pprof_accumulate(&values[i], added[column.index], column.factor,
			                      error))
				return false;
		}
	}
	return true;
}

static bool add_samples(struct merger *merger, struct error *error)
{
	for (size_t i = 0; i < merger->wire->n_samples; i++) {
		const Wire__Sample *sample = merger->wire->samples[i];

		if (!has_weight(merger, sample))
			continue;
		merger->batched[merger->batch.count] = i;
		append_sample(merger, sample);
		if (pprof_batch_end_record(&merger->batch) && !add_sample_batch(merger, error))
			return false;
	}
	return add_sample_batch(merger, error);
}

static bool is_wanted(const struct merger *merger, struct span name)
{
	for (size_t i = 0; i < merger->wanted->count; i++)
		if (span_equal(span_of(merger->wanted->items[i]), name))
			return true;
	return !merger->wanted->count;
}

static struct pprof_type map_type(struct merger *merger, const Wire__ValueType *from)
{
	uint32_t name = map_string(merger, from->name);

	return (struct pprof_type){ name, map_string(merger, from->unit) };
}

static bool take_first_types(struct merger *merger, const char *file, struct error *error)
{
	const Wire__Profile *wire = merger->wire;

	for (size_t i = 0; i < merger->wanted->count; i++)
		if (wire_find_column(wire, span_of(merger->wanted->items[i]), 0) == NO_COLUMN)
			return wire_fail_no_type(wire, merger->wanted->items[i], error);
	for (size_t i = 0; i < wire->n_types; i++)
		if (is_wanted(merger, wire_string(wire, wire->types[i]->name)))
			ARRAY_PUSH(merger->pprof->types, map_type(merger, wire->types[i]));
	merger->first_file = file;
	merger->pprof->drop_frames = map_string(merger, wire->drop_frames);
	merger->pprof->keep_frames = map_string(merger, wire->keep_frames);
	return true;
}

static bool fail_types(const struct merger *merger, struct error *error)
{
	const struct pprof *pprof = merger->pprof;
	struct buffer own = { 0 }, first = { 0 };

	wire_add_types(&own, merger->wire);
	for (size_t i = 0; i < pprof->types.count; i++)
		buffer_printf(&first, "%s%s/%s", i ? ", " : "",
		              EXCERPT(pprof_string(pprof, pprof->types.items[i].name)),
		              EXCERPT(pprof_string(pprof, pprof->types.items[i].unit)));
	error_format(
		error,
		"its sample types (%s) do not match those of %s (%s); pick common ones with --type",
		buffer_string(&own), merger->first_file, buffer_string(&first));
	buffer_release(&own);
	buffer_release(&first);
	return false;
}

static bool multiply(int64_t *value, int64_t factor, struct error *error)
{
	return pprof_accumulate(value, *value, factor - 1, error);
}

/* Finds the result's column `at` in the profile, and brings both to the finer unit. */
static bool match_column(struct merger *merger, size_t at, struct error *error)
{
	struct pprof *pprof = merger->pprof;
	struct pprof_type *type = &pprof->types.items[at];
	struct conversion conversion;
	size_t first = 0, index;

	/* Types that share a name pair up in order. */
	for (size_t earlier = 0; earlier < at; earlier++)
		if (pprof->types.items[earlier].name == type->name)
			first = merger->columns.items[earlier].index + 1;
	index = wire_find_column(merger->wire, pprof_string(pprof, type->name), first);
	if (index == NO_COLUMN ||
	    !units_convert(pprof_string(pprof, type->unit),
	                   wire_string(merger->wire, merger->wire->types[index]->unit),
	                   &conversion))
		return fail_types(merger, error);
	ARRAY_PUSH(merger->columns, (struct source_column){ index, conversion.new_factor });
	if (conversion.old_factor == 1)
		return true;
	*type = map_type(merger, merger->wire->types[index]);
	for (size_t i = at; i < pprof->values.count; i += pprof->types.count)
		if (!multiply(&pprof->values.items[i], conversion.old_factor, error))
			return false;
	return true;
}

static bool match_columns(struct merger *merger, struct error *error)
{
	if (!merger->wanted->count && merger->wire->n_types != merger->pprof->types.count)
		return fail_types(merger, error);
	merger->columns.count = 0;
	for (size_t i = 0; i < merger->pprof->types.count; i++)
		if (!match_column(merger, i, error))
			return false;
	return true;
}

/* Under --type, profiles of different kinds may meet, and then no period is right. */
static bool merge_period(struct merger *merger, const char *file, struct error *error)
{
	const Wire__Profile *wire = merger->wire;
	struct pprof *pprof = merger->pprof;
	struct pprof_type *old = &pprof->period_type;
	struct conversion conversion = { 1, 1 };
	int64_t period = wire->period;

	if (wire->period_type && (wire->period_type->name || wire->period_type->unit)) {
		struct pprof_type type = map_type(merger, wire->period_type);

		if (!merger->period_file) {
			merger->period_file = file;
			*old = type;
		}
		merger->periods_differ |=
			type.name != old->name ||
			!units_convert(pprof_string(pprof, old->unit),
		                       pprof_string(pprof, type.unit), &conversion);
		if (merger->periods_differ && !merger->wanted->count)
			return FAIL(
				error,
				"its period type %s/%s does not match %s/%s of %s; name the sample types with --type to merge anyway",
				EXCERPT(pprof_string(pprof, type.name)),
				EXCERPT(pprof_string(pprof, type.unit)),
				EXCERPT(pprof_string(pprof, old->name)),
				EXCERPT(pprof_string(pprof, old->unit)), merger->period_file);
		if (conversion.old_factor > 1)
			*old = type;
	}
	if (!multiply(&pprof->period, conversion.old_factor, error) ||
	    !multiply(&period, conversion.new_factor, error))
		return false;
	pprof->period = pprof->period ? MAX(pprof->period, period) : period;
	return true;
}

static bool merge_header(struct merger *merger, struct error *error)
{
	const Wire__Profile *wire = merger->wire;
	struct pprof *pprof = merger->pprof;

	if (wire->time_nanos && (!pprof->time_nanos || wire->time_nanos < pprof->time_nanos))
		pprof->time_nanos = wire->time_nanos;
	if (!pprof->default_type && is_wanted(merger, wire_string(wire, wire->default_type)))
		pprof->default_type = map_string(merger, wire->default_type);
	if (!pprof->doc_url)
		pprof->doc_url = map_string(merger, wire->doc_url);
	for (size_t i = 0; i < wire->n_comments; i++) {
		uint32_t comment = map_string(merger, wire->comments[i]);

		if (interner_add_bytes(&merger->comments, &comment, sizeof comment) ==
		    pprof->comments.count)
			ARRAY_PUSH(pprof->comments, comment);
	}
	/* The first mapping is the main program, whether or not a sample is in it. */
	if (!pprof->mappings.count && wire->n_mappings)
		map_mapping(merger, 1);
	return pprof_accumulate(&pprof->duration_nanos, wire->duration_nanos, 1, error);
}

static void start_profile(struct merger *merger, const Wire__Profile *wire)
{
	size_t entries =
		wire->n_strings + wire->n_mappings + wire->n_functions + wire->n_locations + 3;

	ARRAY_RESERVE(merger->known, entries);
	merger->wire = wire;
	merger->strings = memset(merger->known.items, 0, entries * sizeof(uint32_t));
	merger->mappings = merger->strings + wire->n_strings;
	merger->functions = merger->mappings + wire->n_mappings + 1;
	merger->locations = merger->functions + wire->n_functions + 1;
}

static bool add_profile(void *context, Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct merger *merger = context;
	bool ok;

	start_profile(merger, wire);
	ok = (merger->first_file || take_first_types(merger, position.name, error)) &&
	     match_columns(merger, error) && merge_period(merger, position.name, error) &&
	     merge_header(merger, error);
	if (ok)
		add_locations(merger);
	return ok && add_samples(merger, error);
}

bool pprof_merge(const struct job *job, const struct string_list *types, struct pprof *pprof,
                 struct error *error)
{
	struct merger merger = { .pprof = pprof, .wanted = types };
	bool ok = pprof_read(job, add_profile, &merger, error);

	if (merger.periods_differ) {
		pprof->period_type = (struct pprof_type){ 0 };
		pprof->period = 0;
	}
	if (ok)
		pprof_order_samples(pprof, job->threads);
	interner_release(&merger.comments);
	ARRAY_RELEASE(merger.columns);
	ARRAY_RELEASE(merger.known);
	ARRAY_RELEASE(merger.labels);
	buffer_release(&merger.batch.bytes);
	return ok;
}
