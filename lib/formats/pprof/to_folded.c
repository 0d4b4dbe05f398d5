#include "formats/pprof/to_folded.h"

#include "formats/pprof/prune.h"
#include "formats/pprof/reader.h"
#include "formats/pprof/types.h"

/* The state that all files share. */
struct importer {
	struct parser *parser;
	const struct import_options *options;
	struct column column;
	struct labels labels;
};

/* The work on one profile. */
struct import {
	const Wire__Profile *wire;
	struct labels *labels; /* NULL if they play no part */
	struct namer namer;
	struct stacks stacks;
	struct run *runs; /* for each location */
};

static bool add_sample(struct import *import, const Wire__Sample *sample, weight value,
                       struct error *error)
{
	struct stacks *stacks = &import->stacks;

	stacks_start_draft(stacks);
	if (import->labels)
		labels_add_roots(import->labels, stacks);
	for (size_t i = sample->n_location_ids; i--;) {
		uint64_t id = sample->location_ids[i];
		struct run *run = &import->runs[id - 1];

		if (UNLIKELY(!run->count))
			*run = stacks_name_run(stacks, &import->namer,
			                       wire_location(import->wire, id));
		stacks_add_run(stacks, *run);
	}
	if (!stacks_check_draft(stacks, error))
		return false;
	if (stacks->draft_inlined)
		stacks_hold_draft(stacks, value);
	else
		profile_add(stacks->profile, stacks->draft.items, stacks->draft.count, value);
	return true;
}

static bool add_samples(struct import *import, size_t column, struct error *error)
{
	struct stacks *stacks = &import->stacks;
	struct labels *labels = import->labels;

	for (size_t i = 0; i < import->wire->n_samples; i++) {
		const Wire__Sample *sample = import->wire->samples[i];
		weight value = WEIGHT(sample->values[column]);

		if ((labels && !labels_select(labels, sample)) || !value)
			continue;
		if (labels && labels->options->lists)
			labels_add_each(labels, sample, value);
		else if (!add_sample(import, sample, value, error))
			return false;
	}
	for (uint32_t i = 0; i < stacks->sums.count; i++) {
		const struct frames *frames = stacks_expand(stacks, i);

		profile_add(stacks->profile, frames->items, frames->count, stacks->sums.items[i]);
	}
	return true;
}

static bool add_stacks(struct importer *importer, const Wire__Profile *wire, size_t column,
                       struct error *error)
{
	const struct import_options *options = importer->options;
	struct profile *profile = importer->parser->profile;
	struct import import = { .wire = wire,
		                 .stacks.profile = profile,
		                 .runs = memory_zeroed(wire->n_locations, sizeof(struct run)) };
	bool ok;

	if (labels_are_used(&options->labels)) {
		import.labels = &importer->labels;
		labels_start(import.labels, &options->labels, wire, profile);
	}
	namer_init(&import.namer, wire, profile, options->lines);
	ok = add_samples(&import, column, error);
	profile_flush(profile);
	namer_release(&import.namer);
	stacks_release(&import.stacks);
	free(import.runs);
	return ok;
}

static bool add_profile(void *context, Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct importer *importer = context;
	const struct job *job = &importer->parser->job;
	struct error advice;
	struct unit unit;
	size_t column;

	if (!column_find(&importer->column, wire, &column, &unit, error) ||
	    !wire_prune(wire, job, position, error))
		return false;
	if (column_advise(&importer->column, wire, column, &advice)) {
		job_warn(job, position, "%s", advice.message);
		if (importer->options->advice)
			*importer->options->advice = advice;
	}
	parser_select(importer->parser, NULL, SPAN(""), &unit);
	return add_stacks(importer, wire, column, error);
}

static bool emit_stacks(struct parser *parser)
{
	struct importer *importer = parser->shared;

	importer->parser = parser;
	importer->options = parser->options;
	importer->column.wanted = parser->wanted->count ? parser->wanted->items[0] : NULL;
	importer->column.preferred = importer->options->preferred_type;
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
	.chooses_type = true,
};
