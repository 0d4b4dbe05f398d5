#include "ops/trim_pprof.h"

#include "formats/pprof/from_folded.h"
#include "formats/pprof/merge.h"
#include "formats/pprof/namer.h"
#include "formats/pprof/prune.h"
#include "formats/pprof/types.h"
#include "profile/order.h"
#include "profile/stack_table.h"

struct pprof_trimmer {
	const struct job *job;
	struct pprof *pprof;
	struct merger *merger;
	struct column column;
	size_t deciding; /* the index of that column in `pprof` */

	struct profile profile;
	struct stack_table stacks;
	struct frames location_stacks;  /* for each location of `pprof`; NO_ID until it is named */
	struct frames sample_stacks;    /* for each sample */
	ARRAY(struct stack *) expanded; /* the distinct ones among those */
	struct trim_verdict *verdicts;  /* for each of them */
	struct frames frames;

	uint32_t stub;           /* a location */
	struct interner cuts;    /* pairs of a location and the number of its lines that stay */
	struct frames shortened; /* for each pair, the location with only those lines */
	struct buffer record;
};

static void name_new_locations(struct pprof_trimmer *trimmer, const Wire__Profile *wire)
{
	struct frames *frames = &trimmer->frames;
	struct namer namer;

	while (trimmer->location_stacks.count < interner_count(&trimmer->pprof->locations))
		ARRAY_PUSH(trimmer->location_stacks, NO_ID);
	namer_init(&namer, wire, &trimmer->profile, false);
	for (size_t id = 1; id <= wire->n_locations; id++) {
		uint32_t merged = merger_location(trimmer->merger, id);

		if (!merged || trimmer->location_stacks.items[merged - 1] != NO_ID)
			continue;
		frames->count = 0;
		namer_add_frames(&namer, wire_location(wire, id), frames);
		trimmer->location_stacks.items[merged - 1] =
			frames->count == 1
				? frames->items[0]
				: stack_table_add(&trimmer->stacks, frames->items, frames->count);
	}
	namer_release(&namer);
}

/* The number of frames in a location of `pprof`. */
static uint32_t depth_of(const struct pprof_trimmer *trimmer, uint32_t location)
{
	return stack_table_depth(&trimmer->stacks, trimmer->location_stacks.items[location - 1]);
}

static bool add_profile(void *context, Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct pprof_trimmer *trimmer = context;
	bool is_first = !trimmer->column.found;
	struct error advice;

	if (!column_find(&trimmer->column, wire, error) ||
	    !wire_prune(wire, trimmer->job, position, error) ||
	    !merger_add(trimmer->merger, wire, position, error))
		return false;
	if (is_first)
		trimmer->deciding = trimmer->column.index;
	if (column_advise(&trimmer->column, wire, &advice))
		job_warn(trimmer->job, position, "%s", advice.message);
	name_new_locations(trimmer, wire);
	return true;
}

/* Gives each sample a stack, without writing any out yet. */
static bool find_stacks(struct pprof_trimmer *trimmer, struct error *error)
{
	const struct interner *samples = &trimmer->pprof->samples;
	struct frames *items = &trimmer->frames;

	for (uint32_t i = 0; i < interner_count(samples); i++) {
		struct span record = interner_get(samples, i);
		const struct pprof_sample *sample = (const void *)record.data;
		uint32_t known = interner_count(&trimmer->stacks.lists), stack;

		items->count = 0;
		for (size_t at = pprof_sample_depth(record); at--;)
			ARRAY_PUSH(*items,
			           trimmer->location_stacks.items[sample->locations[at] - 1]);
		stack = stack_table_add(&trimmer->stacks, items->items, items->count);
		if (stack_index(stack) == known &&
		    !stack_table_charge(&trimmer->stacks, stack, error))
			return false;
		ARRAY_PUSH(trimmer->sample_stacks, stack);
	}
	return true;
}

/* Adds the stacks to the profile, and makes `sample_stacks` indexes into `expanded`. */
static bool expand_stacks(struct pprof_trimmer *trimmer, struct error *error)
{
	uint32_t *indexes = ids_new(interner_count(&trimmer->stacks.lists));
	struct profile *profile = &trimmer->profile;
	struct frames *frames = &trimmer->frames;
	bool ok = true;

	for (uint32_t i = 0; ok && i < trimmer->sample_stacks.count; i++) {
		uint32_t *stack = &trimmer->sample_stacks.items[i];
		uint32_t *index = &indexes[stack_index(*stack)];

		if (*index == NO_ID) {
			frames->count = 0;
			stack_table_expand(&trimmer->stacks, *stack, frames);
			ok = profile_check_size(profile, frames->items, frames->count, error);
			*index = profile_add_new(profile, frames->items, frames->count, 0);
		}
		*stack = *index;
		weight_add(&profile->stacks.items[*index]->value,
		           WEIGHT(pprof_sample_values(trimmer->pprof, i)[trimmer->deciding]));
	}
	ARRAY_APPEND(trimmer->expanded, profile->stacks.items, profile->stacks.count);
	free(indexes);
	return ok;
}

static struct trim_summary decide(struct pprof_trimmer *trimmer, const struct trim_rules *rules)
{
	size_t count = trimmer->expanded.count;

	/* A stack that weighs nothing here may have weight in another column. */
	profile_sort_with_zeros(&trimmer->profile);
	trimmer->verdicts = memory_alloc(count, sizeof *trimmer->verdicts);
	return trim_decide(&trimmer->profile, rules, trimmer->expanded.items, count,
	                   trimmer->verdicts);
}

static uint32_t add_stub(struct pprof_trimmer *trimmer, const char *name)
{
	struct pprof *pprof = trimmer->pprof;
	struct pprof_function function = { .name = pprof_add_text(pprof, span_of(name)) };
	struct pprof_line line = { .function = pprof_add_function(pprof, function) };

	return pprof_add_location(pprof, &(struct pprof_location){ 0 }, &line, 1, &trimmer->record);
}

/* The location with only its `count` outermost lines. */
static uint32_t shorten(struct pprof_trimmer *trimmer, uint32_t id, uint32_t count)
{
	const uint32_t pair[] = { id, count };
	uint32_t index = interner_add_bytes(&trimmer->cuts, pair, sizeof pair);

	if (index == trimmer->shortened.count) {
		const struct pprof_location *whole =
			(const void *)interner_get(&trimmer->pprof->locations, id - 1).data;
		const struct pprof_line *lines = whole->lines + depth_of(trimmer, id) - count;
		struct buffer scratch = { 0 };

		ARRAY_PUSH(trimmer->shortened,
		           pprof_add_location(trimmer->pprof, whole, lines, count, &scratch));
		buffer_release(&scratch);
	}
	return trimmer->shortened.items[index];
}

/* The record of what is left of a sample, valid until the next call. */
static struct span cut_sample(struct pprof_trimmer *trimmer, struct span record,
                              struct trim_verdict verdict)
{
	const struct pprof_sample *sample = (const void *)record.data;
	size_t depth = pprof_sample_depth(record), first = depth;
	struct buffer *out = &trimmer->record;
	uint32_t left = verdict.depth;

	while (first && depth_of(trimmer, sample->locations[first - 1]) <= left)
		left -= depth_of(trimmer, sample->locations[--first]);
	buffer_set(out, span_head(record, sizeof *sample));
	if (verdict.adds_stub)
		buffer_add_bytes(out, &trimmer->stub, sizeof trimmer->stub);
	if (first && left) {
		uint32_t location = shorten(trimmer, sample->locations[first - 1], left);

		buffer_add_bytes(out, &location, sizeof location);
	}
	buffer_add_bytes(out, sample->locations + first, (depth - first) * sizeof(uint32_t));
	return buffer_span(out);
}

static bool cut_samples(struct pprof_trimmer *trimmer, struct error *error)
{
	struct pprof *pprof = trimmer->pprof;
	struct pprof_samples old = pprof_take_samples(pprof);
	bool ok = true;

	for (uint32_t i = 0; ok && i < trimmer->sample_stacks.count; i++) {
		struct trim_verdict verdict = trimmer->verdicts[trimmer->sample_stacks.items[i]];

		ok = verdict.drops ||
		     pprof_add_sample(pprof,
		                      cut_sample(trimmer, interner_get(&old.records, i), verdict),
		                      old.values + i * pprof->types.count, error);
	}
	pprof_samples_release(&old);
	return ok || job_blame(trimmer->job, error);
}

static void release_trimmer(struct pprof_trimmer *trimmer)
{
	column_release(&trimmer->column);
	profile_release(&trimmer->profile);
	stack_table_release(&trimmer->stacks);
	ARRAY_RELEASE(trimmer->location_stacks);
	ARRAY_RELEASE(trimmer->sample_stacks);
	ARRAY_RELEASE(trimmer->expanded);
	ARRAY_RELEASE(trimmer->frames);
	free(trimmer->verdicts);
	interner_release(&trimmer->cuts);
	ARRAY_RELEASE(trimmer->shortened);
	buffer_release(&trimmer->record);
}

bool pprof_trim(const struct job *job, const char *type, const struct trim_rules *rules,
                struct pprof *pprof, struct trim_summary *summary, struct error *error)
{
	struct pprof_trimmer trimmer = { .job = job,
		                         .pprof = pprof,
		                         .merger = merger_new(pprof, NULL),
		                         .profile.threads = job->threads };
	const struct sample_options options = { .types = { .items = &type,
		                                           .count = type != NULL } };
	bool ok;

	column_init(&trimmer.column, &options, NULL);
	/* An address is the name of a frame that has no function, so it must not move. */
	pprof->keeps_addresses = true;
	ok = pprof_read(job, add_profile, &trimmer, error) &&
	     ((find_stacks(&trimmer, error) && expand_stacks(&trimmer, error)) ||
	      job_blame(job, error));
	merger_finish(trimmer.merger);
	if (ok) {
		*summary = decide(&trimmer, rules);
		trimmer.stub = add_stub(&trimmer, rules->stub);
		ok = cut_samples(&trimmer, error);
	}
	release_trimmer(&trimmer);
	return ok;
}
