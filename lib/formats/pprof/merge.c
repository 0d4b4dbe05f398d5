#include "formats/pprof/merge.h"

#include "formats/pprof/columns.h"

struct merger {
	struct pprof *pprof;
	struct column_matcher matcher;
	struct interner comments; /* the string indexes of those kept */

	/* The profile being added, and what its entries have become so far; 0 for not yet. */
	const Wire__Profile *wire;
	uint32_t *strings, *mappings, *functions, *locations;

	ARRAY(uint32_t) known;
	ARRAY(struct pprof_label) labels;
	struct pprof_batch batch;
	size_t batched[HASH_BATCH]; /* for each record, its sample's index or location's id */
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
	for (size_t i = 0; i < merger->matcher.columns.count; i++)
		if (sample->values[merger->matcher.columns.items[i].index])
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

		for (size_t i = 0; i < merger->matcher.columns.count; i++) {
			struct source_column column = merger->matcher.columns.items[i];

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

static bool merge_header(struct merger *merger, struct error *error)
{
	const Wire__Profile *wire = merger->wire;
	struct pprof *pprof = merger->pprof;

	if (wire->time_nanos && (!pprof->time_nanos || wire->time_nanos < pprof->time_nanos))
		pprof->time_nanos = wire->time_nanos;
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

struct merger *merger_new(struct pprof *pprof, const struct string_list *types)
{
	static const struct string_list all_types;
	struct merger *merger = memory_zeroed(1, sizeof *merger);

	merger->pprof = merger->matcher.pprof = pprof;
	merger->matcher.wanted = types ? types : &all_types;
	return merger;
}

bool merger_add(void *context, Wire__Profile *wire, struct position position, struct error *error)
{
	struct merger *merger = context;

	start_profile(merger, wire);
	if (!merger->matcher.first_file) {
		merger->pprof->drop_frames = map_string(merger, wire->drop_frames);
		merger->pprof->keep_frames = map_string(merger, wire->keep_frames);
	}
	if (!columns_match(&merger->matcher, wire, position.name, error) ||
	    !merge_header(merger, error))
		return false;
	add_locations(merger);
	return add_samples(merger, error);
}

uint32_t merger_location(const struct merger *merger, uint64_t id)
{
	return merger->locations[id];
}

void merger_finish(struct merger *merger)
{
	columns_finish(&merger->matcher);
	interner_release(&merger->comments);
	ARRAY_RELEASE(merger->known);
	ARRAY_RELEASE(merger->labels);
	buffer_release(&merger->batch.bytes);
	free(merger);
}

bool pprof_merge(const struct job *job, const struct string_list *types, struct pprof *pprof,
                 struct error *error)
{
	struct merger *merger = merger_new(pprof, types);
	bool ok = pprof_read(job, merger_add, merger, error);

	merger_finish(merger);
	return ok;
}
