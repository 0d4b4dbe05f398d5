#include "ops/shares_read.h"

#include "base/sort.h"
#include "formats/pprof/from_folded.h"
#include "formats/pprof/to_folded.h"
#include "ops/rank.h"
#include "ops/shares_pprof.h"
#include "profile/order.h"

/* For each frame, the line that it would be in folded2pprof's output. The caller frees them. */
static struct key_line *lines_of_frames(struct shares *shares, const struct profile *profile)
{
	uint32_t count = interner_count(&profile->names);
	struct key_line *lines = memory_zeroed(count, sizeof *lines);

	for (uint32_t frame = 0; frame < count; frame++) {
		struct frame parts = pprof_split_frame(profile_name(profile, frame));

		lines[frame].name = interner_add(&shares->strings, parts.function);
		if (shares->by == BY_SITE) {
			lines[frame].system_name = interner_add(&shares->strings, parts.module);
			lines[frame].file = interner_add(&shares->strings, SPAN(""));
		}
	}
	return lines;
}

static void count_sites(struct shares *shares, const struct profile *profile)
{
	uint32_t count = interner_count(&profile->names);
	uint32_t *by_name = sort_spans(profile->names.strings.items, count, profile->threads);
	struct key_line *lines = lines_of_frames(shares, profile);
	weight *sums = memory_zeroed(count, sizeof *sums);

	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);
		weight added = 0;

		for (uint32_t level = stack->depth; --level;)
			weight_add(&sums[stack->frames[level]], added += stack->value);
	}
	for (uint32_t i = 0; i < count; i++)
		if (sums[by_name[i]])
			shares_add_lines(shares, &lines[by_name[i]], 1, sums[by_name[i]]);
	free(sums);
	free(lines);
	free(by_name);
}

static void count_calls(struct shares *shares, const struct profile *profile)
{
	struct key_line *lines = lines_of_frames(shares, profile);

	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);
		const uint32_t *leaf = &stack->frames[stack->depth - 1];

		if (stack->depth > 1)
			shares_add_lines(shares,
			                 (struct key_line[]){ lines[leaf[-1]], lines[*leaf] }, 2,
			                 stack->value);
	}
	free(lines);
}

static void count_functions(struct shares *shares, const struct profile *profile)
{
	struct ranking ranking;

	ranking_init(&ranking, profile, RANK_ALL, NULL);
	ranking_sort(&ranking);
	for (size_t i = 0; i < ranking.rows.count; i++) {
		const struct ranked *row = &ranking.rows.items[i];
		uint32_t name = interner_add(&shares->strings, row->name);

		shares_add(shares, &name, sizeof name, frame_split_module(row->name).function,
		           shares->by == BY_SELF ? row->now.self : row->now.total);
	}
	ranking_release(&ranking);
}

/* Takes the profile's names, so that a stack's frames are its key as they stand. */
static void count_stacks(struct shares *shares, struct profile *profile)
{
	uint32_t count = interner_count(&profile->names);
	struct span *functions = memory_alloc(count, sizeof *functions);

	for (uint32_t frame = 0; frame < count; frame++)
		functions[frame] = frame_split_module(profile_name(profile, frame)).function;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		shares_add(shares, stack->frames, stack->depth * sizeof *stack->frames,
		           functions[stack->frames[stack->depth - 1]], stack->value);
	}
	shares->strings = profile->names;
	profile->names = (struct interner){ 0 };
	free(functions);
}

/* The order of the keys must not depend on the threads, since they are summed in that order. */
static void count_profile(struct shares *shares, struct profile *profile)
{
	profile_sort_partial(profile);
	if (shares->by == BY_SITE)
		count_sites(shares, profile);
	else if (shares->by == BY_CALL)
		count_calls(shares, profile);
	else if (shares->by == BY_STACK)
		count_stacks(shares, profile);
	else
		count_functions(shares, profile);
}

static bool count_files(struct shares *shares, const struct job *job, struct error *advice,
                        struct error *error)
{
	struct line_counter counter;
	const struct pprof_visitor visitor = { line_counter_add, &counter };
	const struct import_options import = { .preferred_type = PREFERRED_TYPE, .advice = advice };
	struct read_plan plan = shares->options->plan;
	struct profile profile = { .threads = job->threads };
	bool ok;

	line_counter_init(&counter, shares, job, advice);
	plan.format = has_line_keys(shares->by) ? &pprof_visiting_format : &pprof_format;
	plan.options = has_line_keys(shares->by) ? (const void *)&visitor : &import;
	ok = read_profile(job, &plan, &profile, error) &&
	     (!shares->list.count || !profile.stacks.count ||
	      FAIL(error,
	           "%s: it holds both pprof and other profiles, whose sites differ; use --by=total",
	           shares->name));
	shares->unit = counter.column.found && !profile.stacks.count
	                       ? job_agreed_unit(job, &counter.agreement)
	                       : profile.unit;
	if (ok && profile.stacks.count)
		count_profile(shares, &profile);
	line_counter_release(&counter);
	profile_release(&profile);
	return ok;
}

static bool divide(struct shares *shares, const char *advice, struct error *error)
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
			: *advice ? advice
			: has_line_keys(shares->by)
				? "it is empty, or has no named frames below its roots (then try --by=total)"
				: "it is empty");
	for (size_t i = 0; i < shares->list.count; i++)
		shares->list.items[i].part /= total;
	return true;
}

bool shares_read(struct shares *shares, const char *name, const struct job *job,
                 const struct share_options *options, struct error *error)
{
	struct error advice = { .message = "" };

	*shares = (struct shares){ .name = name, .options = options, .by = options->by };
	return count_files(shares, job, &advice, error) && divide(shares, advice.message, error);
}
