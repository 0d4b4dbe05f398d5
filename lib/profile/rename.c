#include "profile/rename.h"

#include "base/parallel.h"

struct renaming {
	struct profile *profile;
	struct profile renamed; /* only its names are used */
	struct span current;
	uint32_t roots;
	struct frames frames; /* what every old name became, one after another */
	ARRAY(size_t) starts; /* where each begins there, and where the last ends */
};

void renaming_add(struct renaming *renaming, struct span name)
{
	/* A name that is not changed keeps even the bytes that a converter would replace. */
	uint32_t frame = span_equal(name, renaming->current)
	                         ? interner_add(&renaming->renamed.names, name)
	                         : profile_frame(&renaming->renamed, name);

	ARRAY_PUSH(renaming->frames, frame);
}

/* `into` may be the stack's own frames if no name became more than one. */
static uint32_t translate(const struct renaming *renaming, const struct stack *stack,
                          uint32_t *into)
{
	const size_t *starts = renaming->starts.items;
	uint32_t depth = 0;

	for (; depth < renaming->roots; depth++)
		into[depth] = stack->frames[depth];
	for (uint32_t level = depth; level < stack->depth; level++) {
		uint32_t old = stack->frames[level];

		for (size_t i = starts[old]; i < starts[old + 1]; i++)
			into[depth++] = renaming->frames.items[i];
	}
	return depth;
}

static void translate_in_place(void *context, size_t first, size_t end)
{
	const struct renaming *renaming = context;

	for (size_t i = first; i < end; i++) {
		struct stack *stack = profile_stack(renaming->profile, i);

		stack->depth = translate(renaming, stack, stack->frames);
	}
}

static void translate_to_copies(const struct renaming *renaming)
{
	struct profile *profile = renaming->profile;
	const size_t *starts = renaming->starts.items;
	size_t count = profile->stacks.count;

	profile->stacks.count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct stack *old = profile->stacks.items[i];
		struct stack *copy;
		size_t depth = renaming->roots;

		for (uint32_t level = renaming->roots; level < old->depth; level++)
			depth += starts[old->frames[level] + 1] - starts[old->frames[level]];
		copy = profile_append(profile, depth);
		copy->value = old->value;
		copy->before = old->before;
		translate(renaming, old, copy->frames);
	}
}

/* Gives the roots their ids among the new names. */
static void keep_roots(struct renaming *renaming)
{
	const struct profile *profile = renaming->profile;

	for (size_t i = 0; renaming->roots && i < profile->stacks.count; i++) {
		uint32_t *frames = profile_stack(profile, i)->frames;

		for (uint32_t level = 0; level < renaming->roots; level++)
			frames[level] = interner_add(&renaming->renamed.names,
			                             profile_name(profile, frames[level]));
	}
}

bool profile_rename(struct profile *profile, uint32_t roots, rename_fn *rename, void *context)
{
	struct renaming renaming = { .profile = profile, .roots = roots };
	bool ok = true, grows = false;

	ARRAY_PUSH(renaming.starts, 0);
	for (uint32_t frame = 0; ok && frame < interner_count(&profile->names); frame++) {
		renaming.current = profile_name(profile, frame);
		ok = rename(context, &renaming, renaming.current);
		grows |= renaming.frames.count > ARRAY_LAST(renaming.starts) + 1;
		ARRAY_PUSH(renaming.starts, renaming.frames.count);
	}
	if (ok) {
		struct interner old = profile->names;

		keep_roots(&renaming);
		if (grows)
			translate_to_copies(&renaming);
		else
			parallel_for(profile->threads, profile->stacks.count, STACKS_GRAIN,
			             translate_in_place, &renaming);
		profile->names = renaming.renamed.names;
		renaming.renamed.names = old;
	}
	profile_release(&renaming.renamed);
	ARRAY_RELEASE(renaming.frames);
	ARRAY_RELEASE(renaming.starts);
	return ok;
}
