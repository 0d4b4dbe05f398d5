#include "ops/trim_pprof.h"

#include "formats/pprof/from_folded.h"
#include "formats/pprof/merge.h"
#include "formats/pprof/prune.h"
#include "formats/pprof/stacks.h"
#include "formats/pprof/types.h"
#include "profile/order.h"

struct pprof_trimmer {
	const struct job *job;
	struct pprof *pprof;
	struct merger *merger;
	struct column column;
	size_t deciding; /* the index of that column in `pprof` */

	struct profile profile;
	struct stacks stacks;
	ARRAY(struct run) runs;        /* for each location of `pprof` */
	struct frames drafts;          /* for each sample, the index of its held draft */
	struct trim_verdict *verdicts; /* for each held draft */

	uint32_t stub;           /* a location */
	struct interner cuts;    /* pairs of a location and the number of its lines that stay */
	struct frames shortened; /* for each pair, the location with only those lines */
	struct buffer record;
};

static void name_new_locations(struct pprof_trimmer *trimmer, const Wire__Profile *wire)
{
	struct namer namer;

	while (trimmer->runs.count < interner_count(&trimmer->pprof->locations))
		ARRAY_PUSH(trimmer->runs, (struct run){ 0 });
	namer_init(&namer, wire, &trimmer->profile, false);
	for (size_t id = 1; id <= wire->n_locations; id++) {
		uint32_t merged = merger_location(trimmer->merger, id);

		if (merged && !trimmer->runs.items[merged - 1].count)
			trimmer->runs.items[merged - 1] =
				stacks_name_run(&trimmer->stacks, &namer, wire_location(wire, id));
	}
	namer_release(&namer);
}

static bool add_profile(void *context, Wire__Profile *wire, struct position position,
                        struct error *error)
{
	struct pprof_trimmer *trimmer = context;
	bool is_first = !trimmer->column.has_name;
	struct error advice;
	struct unit unit;
	size_t column;

	if (!column_find(&trimmer->column, wire, &column, &unit, error) ||
	    !wire_prune(wire, trimmer->job, position, error) ||
	    !merger_add(trimmer->merger, wire, position, error))
		return false;
	if (is_first)
		trimmer->deciding = column;
	if (column_advise(&trimmer->column, wire, column, &advice))
		job_warn(trimmer->job, position, "%s", advice.message);
	name_new_locations(trimmer, wire);
	return true;
}

static bool hold_drafts(struct pprof_trimmer *trimmer, struct error *error)
{
	struct pprof *pprof = trimmer->pprof;
	struct stacks *stacks = &trimmer->stacks;

	for (uint32_t i = 0; i < interner_count(&pprof->samples); i++) {
		struct span record = interner_get(&pprof->samples, i);
		const struct pprof_sample *sample = (const void *)record.data;
		weight value = WEIGHT(pprof_sample_values(pprof, i)[trimmer->deciding]);

		stacks_start_draft(stacks);
		for (size_t at = pprof_sample_depth(record); at--;)
			stacks_add_run(stacks, trimmer->runs.items[sample->locations[at] - 1]);
		if (!stacks_check_draft(stacks, error))
			return job_blame(trimmer->job, error);
		ARRAY_PUSH(trimmer->drafts, stacks_hold_draft(stacks, value));
	}
	return true;
}

/*
 * A stack that weighs nothing here may have weight in another column, so it must be in the tree.
 * Sorting drops such stacks, unless they have a `before`.
 */
static void sort_with_zeros(struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++)
		profile_stack(profile, i)->before = 1;
	profile_sort_partial(profile);
	for (size_t i = 0; i < profile->stacks.count; i++)
		profile_stack(profile, i)->before = 0;
}

static struct trim_summary decide(struct pprof_trimmer *trimmer, const struct trim_rules *rules)
{
	struct profile *profile = &trimmer->profile;
	size_t count = trimmer->stacks.sums.count;
	struct stack **stacks = memory_alloc(count, sizeof *stacks);
	struct trim_summary summary;

	for (uint32_t i = 0; i < count; i++) {
		const struct frames *frames = stacks_expand(&trimmer->stacks, i);

		stacks[i] = profile_append(profile, frames->count);
		stacks[i]->value = trimmer->stacks.sums.items[i];
		if (frames->count)
			memcpy(stacks[i]->frames, frames->items, frames->count * sizeof(uint32_t));
	}
	stacks_release(&trimmer->stacks);
	trimmer->stacks = (struct stacks){ 0 };
	sort_with_zeros(profile);
	trimmer->verdicts = memory_alloc(count, sizeof *trimmer->verdicts);
	summary = trim_decide(profile, rules, stacks, count, trimmer->verdicts);
	free(stacks);
	return summary;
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
		const struct pprof_line *lines =
			whole->lines + trimmer->runs.items[id - 1].count - count;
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

	while (first && trimmer->runs.items[sample->locations[first - 1] - 1].count <= left)
		left -= trimmer->runs.items[sample->locations[--first] - 1].count;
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

	for (uint32_t i = 0; ok && i < trimmer->drafts.count; i++) {
		struct trim_verdict verdict = trimmer->verdicts[trimmer->drafts.items[i]];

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
	stacks_release(&trimmer->stacks);
	ARRAY_RELEASE(trimmer->runs);
	ARRAY_RELEASE(trimmer->drafts);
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
		                         .column.wanted = type,
		                         .profile.threads = job->threads,
		                         .stacks.profile = &trimmer.profile };
	bool ok;

	/* An address is the name of a frame that has no function, so it must not move. */
	pprof->keeps_addresses = true;
	ok = pprof_read(job, add_profile, &trimmer, error) && hold_drafts(&trimmer, error);
	merger_finish(trimmer.merger);
	if (ok) {
		*summary = decide(&trimmer, rules);
		trimmer.stub = add_stub(&trimmer, rules->stub);
		ok = cut_samples(&trimmer, error);
	}
	release_trimmer(&trimmer);
	return ok;
}
