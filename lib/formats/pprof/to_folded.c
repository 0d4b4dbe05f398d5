#include "formats/pprof/to_folded.h"

#include "formats/pprof/namer.h"
#include "formats/pprof/prune.h"
#include "formats/pprof/reader.h"
#include "formats/pprof/types.h"

/* Compilers seldom inline deeper than this. */
#define USUAL_INLINING 32

/* The state that all files share. */
struct importer {
	struct parser *parser;
	const struct import_options *options;
	struct column column;
	struct labels labels;
};

/* What a location adds to a stack. */
struct location_items {
	uint32_t count; /* 0 until it is named */
	uint32_t first; /* the only item; else an index into `inlined` */
};

/* The work on one profile. */
struct import {
	const Wire__Profile *wire;
	struct sink *sink;
	struct labels *labels; /* NULL if they play no part */
	struct namer namer;
	struct location_items *locations;
	struct frames inlined, stack;
};

/* Any number of samples may use a location of any depth, so a deep one is held as a stack. */
static struct location_items name_location(struct import *import, uint64_t id)
{
	struct frames *frames = &import->inlined;
	uint32_t first = (uint32_t)frames->count, count;

	namer_add_frames(&import->namer, wire_location(import->wire, id), frames);
	count = (uint32_t)frames->count - first;
	if (count > 1 && count <= USUAL_INLINING)
		return (struct location_items){ count, first };
	frames->count = first;
	return (struct location_items){ 1, count == 1 ? frames->items[first]
		                                      : sink_stack(import->sink,
		                                                   frames->items + first, count) };
}

static void add_sample(struct import *import, const Wire__Sample *sample, weight value)
{
	struct frames *stack = &import->stack;
	struct sample added = sample_of(value);
	uint32_t kinds = 0;

	stack->count = 0;
	if (import->labels)
		labels_add_roots(import->labels, stack);
	for (size_t i = sample->n_location_ids; i--;) {
		struct location_items *items = &import->locations[sample->location_ids[i] - 1];

		if (UNLIKELY(!items->count))
			*items = name_location(import, sample->location_ids[i]);
		if (items->count == 1)
			ARRAY_PUSH(*stack, items->first);
		else
			ARRAY_APPEND(*stack, import->inlined.items + items->first, items->count);
		kinds |= items->first;
	}
	if (!(kinds & STACK_BIT) && profile_surely_fits(import->sink->profile, stack->count)) {
		sink_add_frames(import->sink, added, stack->items, stack->count);
	} else {
		added.stack = sink_stack(import->sink, stack->items, stack->count);
		sink_add(import->sink, added);
	}
}

static void add_samples(struct importer *importer, const Wire__Profile *wire, size_t column)
{
	const struct label_options *label_options = &importer->options->labels;
	struct sink *sink = &importer->parser->sink;
	struct labels *labels = labels_are_used(label_options) ? &importer->labels : NULL;
	struct import import = {
		.wire = wire,
		.sink = sink,
		.labels = labels,
		.locations = memory_zeroed(wire->n_locations, sizeof(struct location_items)),
	};

	if (labels)
		labels_start(labels, label_options, wire, sink->profile);
	namer_init(&import.namer, wire, sink->profile, sink->options->lines);
	for (size_t i = 0; i < wire->n_samples; i++) {
		const Wire__Sample *sample = wire->samples[i];
		weight value = WEIGHT(sample->values[column]);

		if ((labels && !labels_select(labels, sample)) || !value)
			continue;
		if (label_options->lists)
			labels_add_each(labels, sink, sample, value);
		else
			add_sample(&import, sample, value);
	}
	if (import.namer.found_lines)
		parser_has_lines(importer->parser);
	namer_release(&import.namer);
	free(import.locations);
	ARRAY_RELEASE(import.inlined);
	ARRAY_RELEASE(import.stack);
}

static bool add_profile(void *context, Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct importer *importer = context;
	const struct job *job = &importer->parser->job;
	struct column *column = &importer->column;
	struct error advice;

	if (!column_find(column, wire, error) || !wire_prune(wire, job, position, error))
		return false;
	if (column_advise(column, wire, &advice)) {
		job_warn(job, position, "%s", advice.message);
		if (importer->options->advice)
			*importer->options->advice = advice;
	}
	parser_select(importer->parser, NULL, column->found->name, &column->found->unit);
	add_samples(importer, wire, column->index);
	return true;
}

static bool emit_stacks(struct parser *parser)
{
	struct importer *importer = parser->shared;
	const struct import_options *options = parser->options;

	if (!importer->options)
		column_init(&importer->column, parser->sink.options, options->preferred_type);
	importer->parser = parser;
	importer->options = options;
	return pprof_visit(parser, (struct pprof_visitor){ add_profile, importer });
}

static bool check_keys(const struct job *job, const void *options, void *shared,
                       struct error *error)
{
	const struct importer *importer = shared;

	(void)options;
	return labels_check_keys(&importer->labels, error) || job_blame(job, error);
}

static void release_importer(void *shared)
{
	struct importer *importer = shared;

	column_release(&importer->column);
	labels_release(&importer->labels);
}

/* Only the chosen column of each profile is read, so the driver is to keep all that it gets. */
static bool is_always_same(struct span a, struct span b)
{
	(void)a;
	(void)b;
	return true;
}

static const struct file_format pprof_files = {
	.state_size = sizeof(struct pprof_file),
	.shared_size = sizeof(struct importer),
	.load = pprof_load,
	.emit = emit_stacks,
	.finish = check_keys,
	.release_state = pprof_file_release,
	.release_shared = release_importer,
};

const struct format pprof_format = {
	.probe = &pprof_probe,
	.defaults = &(const struct import_options){ 0 },
	.whole = &pprof_files,
	.events = &(const struct event_rules){ .noun = "sample type", .is_same = is_always_same },
	.knows = KNOWS_LINE,
};
