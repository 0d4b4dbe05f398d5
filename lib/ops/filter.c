#include "ops/filter.h"

#include "base/parallel.h"
#include "profile/rename.h"

struct pass {
	struct profile *profile;
	enum filter_step step;
	bool *matches;
};

struct substitution {
	struct pattern *pattern;
	struct buffer result;
	bool has_changed;
	struct error *error;
};

bool filter_compile(struct filter *filter, struct error *error)
{
	for (int step = 0; step < FILTER_STEPS; step++) {
		for (size_t i = 0; i < filter->sources[step].count; i++) {
			struct pattern *pattern =
				(step == FILTER_RENAME ? pattern_new_substitution : pattern_new)(
					filter->sources[step].items[i], error);

			if (!pattern)
				return false;
			ARRAY_PUSH(filter->patterns[step], pattern);
		}
	}
	return true;
}

bool profile_match(const struct profile *profile, struct pattern *pattern, bool **matches,
                   struct error *error)
{
	*matches = memory_alloc(interner_count(&profile->names), sizeof **matches);
	for (uint32_t frame = 0; frame < interner_count(&profile->names); frame++)
		if (!pattern_test(pattern, profile_name(profile, frame), &(*matches)[frame], error))
			return false;
	return true;
}

static void hide_frames(struct stack *stack, const bool *matches)
{
	uint32_t kept = 0;

	for (uint32_t level = 0; level < stack->depth; level++) {
		stack->frames[kept] = stack->frames[level];
		kept += !matches[stack->frames[kept]];
	}
	stack->depth = kept;
}

/* A stack is dropped by setting its weight to zero. */
static void filter_stack(const struct pass *pass, struct stack *stack)
{
	uint32_t outermost = 0;
	bool found;

	while (outermost < stack->depth && !pass->matches[stack->frames[outermost]])
		outermost++;
	found = outermost < stack->depth;
	if (found ? pass->step == FILTER_IGNORE
	          : pass->step == FILTER_FOCUS || pass->step == FILTER_FROM) {
		stack->value = 0;
	} else if (found && pass->step == FILTER_HIDE) {
		hide_frames(stack, pass->matches);
	} else if (found && pass->step == FILTER_UNTIL) {
		stack->depth = outermost + 1;
	} else if (pass->step == FILTER_FROM) {
		stack->depth -= outermost;
		memmove(stack->frames, stack->frames + outermost, stack->depth * sizeof(uint32_t));
	}
}

static void filter_stacks(void *context, size_t first, size_t end)
{
	const struct pass *pass = context;

	for (size_t i = first; i < end; i++)
		filter_stack(pass, profile_stack(pass->profile, i));
}

static bool substitute(void *context, struct renaming *renaming, struct span name)
{
	struct substitution *substitution = context;

	if (!pattern_substitute(substitution->pattern, name, &substitution->result,
	                        substitution->error))
		return false;
	substitution->has_changed |= !span_equal(name, buffer_span(&substitution->result));
	renaming_add(renaming, buffer_span(&substitution->result));
	return true;
}

static bool apply_step(struct profile *profile, enum filter_step step, struct pattern *pattern,
                       bool *has_matched, struct error *error)
{
	struct substitution substitution = { .pattern = pattern, .error = error };
	struct pass pass = { .profile = profile, .step = step };
	bool ok = step == FILTER_RENAME ? profile_rename(profile, 0, substitute, &substitution)
	                                : profile_match(profile, pattern, &pass.matches, error);

	*has_matched =
		substitution.has_changed ||
		(ok && pass.matches && memchr(pass.matches, true, interner_count(&profile->names)));
	if (ok && step != FILTER_RENAME)
		parallel_for(profile->threads, profile->stacks.count, STACKS_GRAIN, filter_stacks,
		             &pass);
	buffer_release(&substitution.result);
	free(pass.matches);
	return ok;
}

static void squash_recursion(struct stack *stack)
{
	uint32_t kept = MIN(stack->depth, 1);

	for (uint32_t level = 1; level < stack->depth; level++)
		if (stack->frames[level] != stack->frames[kept - 1])
			stack->frames[kept++] = stack->frames[level];
	stack->depth = kept;
}

bool filter_apply(const struct filter *filter, const struct job *job, struct profile *profile,
                  struct error *error)
{
	size_t kept = 0;

	for (int step = 0; step < FILTER_STEPS; step++) {
		for (size_t i = 0; i < filter->patterns[step].count; i++) {
			bool has_matched;

			if (!apply_step(profile, (enum filter_step)step,
			                filter->patterns[step].items[i], &has_matched, error))
				return false;
			if (!has_matched && profile->stacks.count)
				job_warn(job, NO_POSITION, "'%s' %s no frame",
				         filter->sources[step].items[i],
				         step == FILTER_RENAME ? "changes" : "matches");
		}
	}
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		if (filter->squash)
			squash_recursion(stack);
		if (stack->value)
			profile->stacks.items[kept++] = stack;
	}
	profile->stacks.count = kept;
	if (filter->reverse)
		profile_reverse(profile);
	return true;
}
