#include "formats/pprof/to_folded.h"

#include <inttypes.h>

#include "base/text.h"
#include "formats/pprof/reader.h"
#include "profile/names.h"

/* Where a location's frames are in `frames`, root first; `end` is 0 until it is used. */
struct known_location {
	uint32_t first, end;
};

struct importer {
	struct parser *parser;
	struct column column;
	const struct import_options *options;
	struct profile *profile;
	const Wire__Profile *wire;
	struct known_location *known;
	struct frames frames, stack;
	struct buffer name;
};

/* `line` is NULL for a location that has none. */
static uint32_t name_frame(struct importer *importer, const Wire__Location *location,
                           const Wire__Line *line)
{
	static const Wire__Line none = WIRE__LINE__INIT;
	const Wire__Profile *wire = importer->wire;
	const Wire__Function *function = wire_function(wire, line ? line : &none);
	struct span name = wire_string(wire, function->name),
		    module = wire_string(wire, function->system_name);
	struct buffer *out = &importer->name;

	out->size = 0;
	if (!name.size && location->address)
		buffer_printf(out, "0x%" PRIx64, location->address);
	if (name.size && module.size && location->mapping_id &&
	    span_equal(module, wire_string(wire, wire->mappings[location->mapping_id - 1]->file))) {
		buffer_add(out, module);
		buffer_add_char(out, '`');
	}
	buffer_add(out, name);
	if (importer->options->lines && line)
		name_add_source(out, wire_string(wire, function->file), line->line);
	return profile_frame(importer->profile, buffer_span(out));
}

static struct known_location name_location(struct importer *importer, uint64_t id)
{
	const Wire__Location *location = wire_location(importer->wire, id);
	uint32_t first = (uint32_t)importer->frames.count;

	if (!location->n_lines)
		ARRAY_PUSH(importer->frames, name_frame(importer, location, NULL));
	for (size_t i = location->n_lines; i--;)
		ARRAY_PUSH(importer->frames, name_frame(importer, location, location->lines[i]));
	return importer->known[id - 1] =
	               (struct known_location){ first, (uint32_t)importer->frames.count };
}

/* KEY=VALUE, valid until the next name is made. */
static struct span spell_label(struct importer *importer, const Wire__Label *label)
{
	buffer_set(&importer->name, wire_string(importer->wire, label->key));
	buffer_add_char(&importer->name, '=');
	if (label->text)
		buffer_add(&importer->name, wire_string(importer->wire, label->text));
	else
		buffer_add_i64(&importer->name, label->number);
	return buffer_span(&importer->name);
}

static bool has_label(struct importer *importer, const Wire__Sample *sample, struct span wanted)
{
	for (size_t i = 0; i < sample->n_labels; i++)
		if (span_equal(spell_label(importer, sample->labels[i]), wanted))
			return true;
	return false;
}

static bool is_selected(struct importer *importer, const Wire__Sample *sample)
{
	const struct string_list *where = &importer->options->where;
	bool selected = true;

	for (size_t i = 0; selected && i < where->count; i++) {
		struct span key = { where->items[i], strcspn(where->items[i], "=") + 1 };

		selected = false;
		for (size_t other = 0; !selected && other < where->count; other++)
			selected = span_starts(span_of(where->items[other]), key) &&
			           has_label(importer, sample, span_of(where->items[other]));
	}
	return selected;
}

static void add_sample(struct importer *importer, const Wire__Sample *sample, weight value)
{
	const struct string_list *roots = &importer->options->label_roots;
	struct frames *stack = &importer->stack;

	stack->count = 0;
	for (size_t root = 0; root < roots->count; root++)
		for (size_t i = 0; i < sample->n_labels; i++)
			if (span_equal(wire_string(importer->wire, sample->labels[i]->key),
			               span_of(roots->items[root])))
				ARRAY_PUSH(*stack,
				           profile_frame(importer->profile,
				                         spell_label(importer, sample->labels[i])));
	for (size_t i = sample->n_location_ids; i--;) {
		struct known_location known = importer->known[sample->location_ids[i] - 1];

		if (UNLIKELY(!known.end))
			known = name_location(importer, sample->location_ids[i]);
		do
			ARRAY_PUSH(*stack, importer->frames.items[known.first]);
		while (++known.first < known.end);
	}
	profile_add(importer->profile, stack->items, stack->count, value);
}

static bool is_all_zero(const Wire__Profile *wire, size_t column)
{
	for (size_t i = 0; i < wire->n_samples; i++)
		if (wire->samples[i]->values[column])
			return false;
	return true;
}

/* As a heap profile's default is once everything has been freed. */
static void warn_if_all_zero(struct importer *importer, size_t column, struct position position)
{
	const Wire__Profile *wire = importer->wire;

	if (importer->column.wanted || !is_all_zero(wire, column))
		return;
	for (size_t other = wire->n_types; other--;) {
		if (is_all_zero(wire, other))
			continue;
		job_warn(&importer->parser->job, position,
		         "sample type '%s' is all zero here; try --type %s",
		         EXCERPT(wire_string(wire, wire->types[column]->name)),
		         EXCERPT(wire_string(wire, wire->types[other]->name)));
		return;
	}
}

static bool add_profile(void *context, const Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct importer *importer = context;
	struct unit unit;
	size_t column;

	if (!column_find(&importer->column, wire, &column, &unit, error))
		return false;
	parser_select(importer->parser, NULL, SPAN(""), &unit);
	importer->wire = wire;
	importer->known = memory_zeroed(wire->n_locations, sizeof *importer->known);
	importer->frames.count = 0;
	for (size_t i = 0; i < wire->n_samples; i++) {
		const Wire__Sample *sample = wire->samples[i];

		if (sample->values[column] && is_selected(importer, sample))
			add_sample(importer, sample, WEIGHT(sample->values[column]));
	}
	profile_flush(importer->profile);
	free(importer->known);
	warn_if_all_zero(importer, column, position);
	return true;
}

static bool emit_stacks(struct parser *parser)
{
	struct importer *importer = parser->shared;

	importer->parser = parser;
	importer->options = parser->options;
	importer->profile = parser->profile;
	importer->column.wanted = parser->wanted->count ? parser->wanted->items[0] : NULL;
	importer->column.preferred = importer->options->preferred_type;
	return pprof_visit(parser, (struct pprof_visitor){ add_profile, importer });
}

static void release_importer(void *shared)
{
	struct importer *importer = shared;

	column_release(&importer->column);
	ARRAY_RELEASE(importer->frames);
	ARRAY_RELEASE(importer->stack);
	buffer_release(&importer->name);
}

static const struct file_format pprof_files = {
	.state_size = sizeof(struct pprof_file),
	.shared_size = sizeof(struct importer),
	.load = pprof_load,
	.emit = emit_stacks,
	.release_state = pprof_file_release,
	.release_shared = release_importer,
};

const struct format pprof_format = {
	.probe = &pprof_probe,
	.defaults = &(const struct import_options){ 0 },
	.whole = &pprof_files,
	.chooses_type = true,
};

static bool list_types(void *context, const Wire__Profile *wire, struct position position,
                       struct error *error)
{
	struct buffer line = { 0 };
	size_t chosen = wire_default_column(wire);

	(void)position;
	(void)error;
	for (size_t i = 0; i < wire->n_types; i++) {
		line.size = 0;
		text_add_printable(&line, wire_string(wire, wire->types[i]->name));
		buffer_add_char(&line, '/');
		text_add_printable(&line, wire_string(wire, wire->types[i]->unit));
		buffer_add(&line, i == chosen ? SPAN("\tdefault\n") : SPAN("\n"));
		interner_add(context, buffer_span(&line));
	}
	buffer_release(&line);
	return true;
}

bool pprof_list_types(const struct job *job, struct buffer *out, struct error *error)
{
	struct interner lines = { 0 };
	bool ok = pprof_read(job, list_types, &lines, error);

	for (uint32_t i = 0; i < interner_count(&lines); i++)
		buffer_add(out, interner_get(&lines, i));
	interner_release(&lines);
	return ok;
}
