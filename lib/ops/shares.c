/*
 * The key of a site is a run of parts, the outermost line first: each a `struct site_part` and then
 * its name, system name and file. Other keys are plain text.
 */
#include "ops/shares.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/folded/folded.h"
#include "formats/pprof/from_folded.h"
#include "formats/pprof/reader.h"
#include "formats/pprof/to_folded.h"
#include "ops/rank.h"
#include "profile/order.h"
#include "read/reader.h"

#define PREFERRED_TYPE "cpu"

enum { NAME, SYSTEM_NAME, FILE_NAME, STRINGS_OF_PART };

struct site_part {
	int64_t line, column; /* the line counts from the function's first */
	uint64_t sizes[STRINGS_OF_PART];
};

struct counting {
	struct shares *shares;
	const struct share_options *options;
	struct buffer key;
	struct column column; /* these two are for pprof by site */
	struct agreement agreement;
};

static bool is_ignored(const struct share_options *options, struct span function)
{
	for (size_t i = 0; i < options->ignored.count; i++)
		if (*options->ignored.items[i] &&
		    span_starts(function, span_of(options->ignored.items[i])))
			return true;
	return false;
}

/* Adds to the share of the key that has been built, which is then forgotten. */
static void add_to_key(struct counting *counting, struct span function, weight value)
{
	struct shares *shares = counting->shares;
	uint32_t id = interner_add(&shares->keys, buffer_span(&counting->key));

	if (id == shares->list.count)
		ARRAY_PUSH(shares->list,
		           (struct share){ .is_ignored = is_ignored(counting->options, function) });
	weight_add(&shares->list.items[id].sum, value);
	counting->key.size = 0;
}

static void add_part(struct buffer *key, const struct span strings[STRINGS_OF_PART], int64_t line,
                     int64_t column)
{
	struct site_part part = { line,
		                  column,
		                  { strings[0].size, strings[1].size, strings[2].size } };

	buffer_add_bytes(key, &part, sizeof part);
	for (int i = 0; i < STRINGS_OF_PART; i++)
		buffer_add(key, strings[i]);
}

static void add_site(struct counting *counting, const Wire__Profile *wire,
                     const Wire__Location *location, weight value)
{
	const Wire__Line *outermost =
		location->n_lines ? location->lines[location->n_lines - 1] : NULL;

	if (!value || !outermost || !outermost->function_id)
		return;
	for (size_t i = location->n_lines; i--;) {
		const Wire__Line *line = location->lines[i];
		const Wire__Function *function = wire_function(wire, line);
		const struct span strings[] = {
			wire_string(wire, function->name),
			wire_string(wire, line == outermost ? function->system_name : 0),
			wire_string(wire, function->file)
		};

		add_part(&counting->key, strings,
		         (int64_t)((uint64_t)line->line - (uint64_t)function->start_line),
		         line == outermost ? 0 : line->column);
		counting->shares->has_lines |= line->line != 0;
	}
	add_to_key(counting, wire_string(wire, wire_function(wire, outermost)->name), value);
}

/* Location i from the leaf gets (i + 1) times the value, and the root nothing, as in gVisor. */
static bool count_pprof_sites(void *context, Wire__Profile *wire, struct position position,
                              struct error *error)
{
	struct counting *counting = context;
	struct shares *shares = counting->shares;
	struct agreement *agreement = &counting->agreement;
	struct unit unit, old_unit = agreement->unit;
	int64_t old_factor;
	size_t column;
	weight *sums;

	if (!column_find(&counting->column, wire, &column, &unit, error) ||
	    !agreement_add(agreement, &unit, position.name, wire->n_samples != 0, error))
		return false;
	old_factor = agreement_factor(agreement, &old_unit);
	for (size_t i = 0; old_factor > 1 && i < shares->list.count; i++)
		shares->list.items[i].sum =
			weight_scale(shares->list.items[i].sum, old_factor, 1, ROUND_NEAREST);
	/* Only proportions matter, so these count in the profile's units and cannot overflow. */
	sums = memory_zeroed(wire->n_locations, sizeof *sums);
	for (size_t i = 0; i < wire->n_samples; i++) {
		const Wire__Sample *sample = wire->samples[i];
		weight added = 0;

		for (size_t level = 0; level + 1 < sample->n_location_ids; level++)
			sums[sample->location_ids[level] - 1] += added += sample->values[column];
	}
	for (size_t i = 0; i < wire->n_locations; i++)
		add_site(counting, wire, wire->locations[i],
		         weight_scale(sums[i], agreement_factor(agreement, &unit), 1,
		                      ROUND_NEAREST));
	free(sums);
	return true;
}

static void count_folded_sites(struct counting *counting, const struct profile *profile,
                               const uint32_t *by_name)
{
	uint32_t count = interner_count(&profile->names);
	weight *sums = memory_zeroed(count, sizeof *sums);

	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);
		weight added = 0;

		for (uint32_t level = stack->depth; --level;)
			weight_add(&sums[stack->frames[level]], added += stack->value);
	}
	for (uint32_t i = 0; i < count; i++) {
		struct name_parts parts = pprof_split_frame(profile_name(profile, by_name[i]));

		if (!sums[by_name[i]])
			continue;
		add_part(&counting->key, (struct span[]){ parts.function, parts.module, SPAN("") },
		         0, 0);
		add_to_key(counting, parts.function, sums[by_name[i]]);
	}
	free(sums);
}

static void count_functions(struct counting *counting, const struct profile *profile)
{
	struct ranking ranking;

	ranking_init(&ranking, profile, RANK_ALL, NULL);
	ranking_sort(&ranking);
	for (size_t i = 0; i < ranking.rows.count; i++) {
		const struct ranked *row = &ranking.rows.items[i];

		buffer_set(&counting->key, row->name);
		add_to_key(counting, name_split(row->name).function,
		           counting->options->by == BY_SELF ? row->now.self : row->now.total);
	}
	ranking_release(&ranking);
}

static void count_stacks(struct counting *counting, const struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		profile_add_names(profile, stack->frames, stack->depth, &counting->key);
		add_to_key(
			counting,
			name_split(profile_name(profile, stack->frames[stack->depth - 1])).function,
			stack->value);
	}
}

/* Keys are met in an order that does not depend on the threads, and so are summed in one. */
static void count_profile(struct counting *counting, struct profile *profile)
{
	profile_sort_partial(profile);
	if (counting->options->by == BY_SITE) {
		uint32_t *by_name = sort_spans(profile->names.strings.items,
		                               interner_count(&profile->names), profile->threads);

		count_folded_sites(counting, profile, by_name);
		free(by_name);
	} else if (counting->options->by == BY_STACK) {
		count_stacks(counting, profile);
	} else {
		count_functions(counting, profile);
	}
}

/* Sites need pprof's lines, which stacks of names do not keep. All else is read as such stacks. */
static bool count_files(struct counting *counting, const struct job *job, struct error *error)
{
	const struct share_options *options = counting->options;
	const struct import_options import = { .preferred_type = PREFERRED_TYPE };
	const struct pprof_visitor sites = { count_pprof_sites, counting };
	const char *type = options->type;
	struct read_plan plan = { .format = &pprof_format,
		                  .options = &import,
		                  .others = all_formats,
		                  .wanted = { .items = &type, .count = type != NULL } };
	struct profile profile = { .threads = job->threads };
	bool ok;

	if (options->by == BY_SITE) {
		plan.format = &pprof_visiting_format;
		plan.options = &sites;
	}
	ok = read_profile(job, &plan, &profile, error) &&
	     (!counting->shares->list.count || !profile.stacks.count ||
	      FAIL(error,
	           "%s: it holds both pprof and other profiles, whose sites differ; use --by=total",
	           counting->shares->name));
	counting->shares->unit = counting->column.has_name
	                                 ? job_agreed_unit(job, &counting->agreement)
	                                 : profile.unit;
	if (ok)
		count_profile(counting, &profile);
	profile_release(&profile);
	return ok;
}

static bool divide(struct shares *shares, struct error *error)
{
	double total = 0, compared = 0;

	for (size_t i = 0; i < shares->list.count; i++) {
		struct share *share = &shares->list.items[i];

		if (share->sum < 0)
			return FAIL(
				error,
				"%s: negative weights have no share; compare the profiles that the difference was made from",
				shares->name);
		share->part = (double)share->sum;
		total += share->part;
		compared += share->is_ignored ? 0 : share->part;
	}
	if (!(compared > 0))
		return FAIL(
			error, "%s: nothing to compare: %s", shares->name,
			total > 0 ? "every function is ignored; see --ignore"
			: shares->by == BY_SITE
				? "it is empty, or has no named frames below its roots (then try --by=total)"
				: "it is empty");
	for (size_t i = 0; i < shares->list.count; i++)
		shares->list.items[i].part /= total;
	return true;
}

bool shares_read(struct shares *shares, const char *name, const struct job *job,
                 const struct share_options *options, struct error *error)
{
	struct counting counting = { .shares = shares,
		                     .options = options,
		                     .column = { .wanted = options->type,
		                                 .preferred = PREFERRED_TYPE } };
	bool ok;

	*shares = (struct shares){ .name = name, .by = options->by };
	ok = count_files(&counting, job, error) && divide(shares, error);
	column_release(&counting.column);
	buffer_release(&counting.key);
	return ok;
}

void shares_describe(const struct shares *shares, uint32_t key, struct buffer *out)
{
	struct span rest = interner_get(&shares->keys, key);

	if (shares->by != BY_SITE) {
		buffer_add(out, rest);
		return;
	}
	while (rest.size) {
		struct site_part part;

		memcpy(&part, rest.data, sizeof part);
		rest = span_after(rest, sizeof part);
		buffer_add(out, span_head(rest, part.sizes[NAME]));
		if (shares->has_lines)
			buffer_printf(out, ":%+" PRId64, part.line);
		rest = span_after(rest, part.sizes[NAME] + part.sizes[SYSTEM_NAME] +
		                                part.sizes[FILE_NAME]);
		if (rest.size)
			buffer_add(out, SPAN(" > "));
	}
}

void shares_release(struct shares *shares)
{
	interner_release(&shares->keys);
	ARRAY_RELEASE(shares->list);
}
