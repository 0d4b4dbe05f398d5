#include "read/reader.h"

#include "read/choice.h"
#include "read/slices.h"
#include "read/workers.h"

/* Sets the factor of each series. Returns false if files that share one need different factors. */
static bool set_factors(const struct contents *contents, enum pass pass, struct factors *factors)
{
	const int64_t unused = -1;
	bool agree = true;

	ARRAY_RESERVE(*factors, 1);
	for (factors->count = 0; factors->count < interner_count(&contents->series);)
		ARRAY_PUSH(*factors, unused);
	for (size_t i = 0; i < contents->events.count; i++) {
		const struct file_event *entry = &contents->events.items[i];
		int64_t *factor = &factors->items[entry->series];

		if (entry->samples) {
			agree &= *factor == unused || *factor == entry->factor;
			*factor = entry->factor;
		}
	}
	/* A series that nothing uses has no stacks, unless they are of a bad file or were read
	 * again. */
	factors->are_all_one = true;
	for (uint32_t series = 0; series < factors->count; series++) {
		int64_t *factor = &factors->items[series];

		if (*factor == unused)
			*factor = pass == READ_FIRST &&
			          contents_owner(contents, series) == SHARED_SERIES;
		factors->are_all_one &= *factor == 1;
	}
	return agree;
}

/*
 * Files that share a series rarely need different factors: when their unit lines come late, or one
 * gives an event that another does not. They are then read again, each into series of its own.
 */
static bool read_apart(struct contents *contents, const struct read_plan *plan,
                       struct profile *profile, struct error *error)
{
	struct notes repeated_notes = { 0 };
	struct job quiet = *contents->job;
	size_t kept = 0;
	bool ok;

	for (size_t i = 0; i < contents->events.count; i++)
		if (quiet.files.paths[contents->events.items[i].file].is_stream)
			contents->events.items[kept++] = contents->events.items[i];
	contents->events.count = kept;
	quiet.notes = &repeated_notes;
	ok = workers_read(&quiet, plan, READ_AGAIN, contents, profile, error);
	notes_release(&repeated_notes);
	contents_sort(contents);
	return ok;
}

static bool choose(struct contents *contents, const struct read_plan *plan, struct factors *factors,
                   struct profile *profile, struct error *error)
{
	struct agreement agreement;

	if (!choose_events(contents, plan, &agreement, error))
		return false;
	if (!set_factors(contents, READ_FIRST, factors)) {
		if (!read_apart(contents, plan, profile, error) ||
		    !choose_events(contents, plan, &agreement, error))
			return false;
		set_factors(contents, READ_AGAIN, factors);
	}
	note_other_events(contents, plan);
	profile->unit = agreement.first ? job_agreed_unit(contents->job, &agreement) : plan->unit;
	return check_kept(contents, &plan->samples, error) &&
	       (!plan->takes_diffs || choose_columns(contents, &profile->compares, error));
}

static void finish_profile(const struct contents *contents, const struct read_plan *plan,
                           const struct factors *factors, struct profile *profile)
{
	const struct sample_options *options = &plan->samples;
	struct name_options names = plan->names;
	bool has_times = true;

	if (profile->compares)
		plan->format->chunked->split_columns(profile);
	if (!factors->are_all_one)
		profile_weigh_series(profile, factors->items);
	if (!factors->are_all_one && options->moments)
		moments_weigh(options->moments, factors->items);
	if (options->step == STEP_AUTO)
		slices_settle(profile, options);
	names.keeps_positions = options->lines;
	profile_tidy_names(profile, &names, root_count(options));
	if (options->moments)
		moments_hold_stacks(options->moments, profile);
	if (!options->timeline)
		return;
	timeline_join_tracks(&profile->timeline);
	for (size_t file = 0; file < contents->job->files.count; file++)
		has_times &= !contents->files[file].is_good ||
		             contents->files[file].format->knows & KNOWS_TIME;
	profile->order = has_times ? ORDER_OF_TIME : ORDER_OF_INPUT;
}

bool read_profile(const struct job *job, const struct read_plan *plan, struct profile *profile,
                  struct error *error)
{
	struct factors own_factors = { 0 }, *factors = plan->factors ? plan->factors : &own_factors;
	struct contents contents;
	bool ok;

	contents_init(&contents, job);
	profile->order = plan->samples.timeline ? ORDER_OF_INPUT : ORDER_SORTED;
	ok = workers_read(job, plan, READ_FIRST, &contents, profile, error);
	profile->had_no_input = !contents_have_good_file(&contents);
	contents_sort(&contents);
	ok = ok && (!profile->had_no_input || job_accept_no_input(job, error)) &&
	     choose(&contents, plan, factors, profile, error);
	if (ok)
		finish_profile(&contents, plan, factors, profile);
	ARRAY_RELEASE(own_factors);
	contents_release(&contents);
	return ok;
}
