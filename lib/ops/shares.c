#include "ops/shares.h"

#include <inttypes.h>

#include "base/sort.h"
#include "formats/pprof/from_folded.h"
#include "formats/pprof/to_folded.h"
#include "ops/rank.h"
#include "ops/shares_pprof.h"
#include "profile/order.h"
#include "read/reader.h"

static bool is_ignored(const struct share_options *options, struct span function)
{
	for (size_t i = 0; i < options->ignored.count; i++)
		if (*options->ignored.items[i] &&
		    span_starts(function, span_of(options->ignored.items[i])))
			return true;
	return false;
}

static void add_to_key(struct shares *shares, const void *key, size_t size, struct span function,
                       weight value)
{
	uint32_t id = interner_add_bytes(&shares->keys, key, size);

	if (id == shares->list.count)
		ARRAY_PUSH(shares->list,
		           (struct share){ .is_ignored = is_ignored(shares->options, function) });
	weight_add(&shares->list.items[id].sum, value);
}

void shares_add_lines(struct shares *shares, const struct key_line *lines, size_t count,
                      weight value)
{
	add_to_key(shares, lines, count * sizeof *lines,
	           interner_get(&shares->strings, lines->name), value);
}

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

		add_to_key(shares, &name, sizeof name, frame_split_module(row->name).function,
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

		add_to_key(shares, stack->frames, stack->depth * sizeof *stack->frames,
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

/* Changes the strings in a key to their `twins`. One that has none matches no key. */
static void translate(enum share_key by, const uint32_t *twins, struct buffer *key)
{
	struct key_line *lines = (void *)key->data;
	uint32_t *frames = (void *)key->data;

	for (size_t i = 0; !has_line_keys(by) && i < key->size / sizeof *frames; i++)
		frames[i] = twins[frames[i]];
	for (size_t i = 0; has_line_keys(by) && i < key->size / sizeof *lines; i++) {
		lines[i].name = twins[lines[i].name];
		if (by == BY_SITE) {
			lines[i].system_name = twins[lines[i].system_name];
			lines[i].file = twins[lines[i].file];
		}
	}
}

uint32_t *shares_match(const struct shares *shares, const struct shares *other)
{
	uint32_t *strings = ids_new(interner_count(&shares->strings));
	uint32_t *keys = ids_new(shares->list.count);
	struct buffer key = { 0 };

	interner_find_all(&other->strings, shares->strings.strings.items,
	                  interner_count(&shares->strings), strings);
	for (uint32_t i = 0; i < shares->list.count; i++) {
		buffer_set(&key, interner_get(&shares->keys, i));
		translate(shares->by, strings, &key);
		keys[i] = interner_find(&other->keys, buffer_span(&key));
	}
	buffer_release(&key);
	free(strings);
	return keys;
}

void shares_describe(const struct shares *shares, uint32_t key, struct buffer *out)
{
	struct span bytes = interner_get(&shares->keys, key);
	const struct key_line *lines = (const void *)bytes.data;
	const uint32_t *frames = (const void *)bytes.data;

	for (size_t i = 0; !has_line_keys(shares->by) && i < bytes.size / sizeof *frames; i++) {
		buffer_add(out, i ? SPAN(";") : SPAN(""));
		buffer_add(out, interner_get(&shares->strings, frames[i]));
	}
	for (size_t i = 0; has_line_keys(shares->by) && i < bytes.size / sizeof *lines; i++) {
		buffer_add(out, i ? SPAN(" > ") : SPAN(""));
		buffer_add(out, interner_get(&shares->strings, lines[i].name));
		if (shares->has_lines && (shares->by == BY_SITE || !i))
			buffer_printf(out, ":%+" PRId64, lines[i].line);
	}
}

void shares_release(struct shares *shares)
{
	interner_release(&shares->strings);
	interner_release(&shares->keys);
	ARRAY_RELEASE(shares->list);
}
