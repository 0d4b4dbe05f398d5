#include "profile/profile.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "io/input.h"

/* More would push the queue out of the nearest cache. */
#define MOST_QUEUED_FRAMES 2048

static char fit_for_folded(char c)
{
	if (c == ';')
		return ':';
	return (char)(c == '\t' || c == '\r' || c == '\n' || c == '\0' ? ' ' : c);
}

uint32_t profile_clean_name(struct profile *profile, struct span name)
{
	struct buffer clean = { 0 };
	unsigned char unfit = 0;
	uint32_t frame;

	for (size_t i = 0; i < name.size; i++)
		unfit |= (name.data[i] == ';') | ((uint8_t)name.data[i] <= '\r');
	if (unfit) {
		buffer_add(&clean, name);
		for (size_t i = 0; i < clean.size; i++)
			clean.data[i] = fit_for_folded(clean.data[i]);
		name = buffer_span(&clean);
	}
	profile->longest_name = MAX(profile->longest_name, name.size);
	frame = interner_add(&profile->names, span_trim(name));
	buffer_release(&clean);
	return frame;
}

void profile_frames(struct profile *profile, const struct span *names, size_t count,
                    uint32_t *frames)
{
	interner_find_all(&profile->names, names, count, frames);
	for (size_t i = 0; i < count; i++)
		if (UNLIKELY(frames[i] == NO_ID))
			frames[i] = profile_clean_name(profile, names[i]);
}

uint32_t profile_frame_of(struct profile *profile, const struct frame *frame, struct buffer *room)
{
	if (!frame->module.size && !frame->file.size && !frame->line && !frame->mark.size)
		return profile_frame(profile, frame->function);
	room->size = 0;
	frame_add_name(room, frame);
	return profile_frame(profile, buffer_span(room));
}

struct stack *profile_append(struct profile *profile, size_t depth)
{
	struct stack *stack = arena_alloc(
		&profile->arena, offsetof(struct stack, frames) + MAX(depth, 1) * sizeof(uint32_t));

	if (depth >= NO_ID || profile->stacks.count >= NO_ID)
		memory_exhausted();
	stack->value = stack->before = 0;
	stack->series = profile->series;
	stack->depth = (uint32_t)depth;
	ARRAY_PUSH(profile->stacks, stack);
	return stack;
}

static bool is_stack(const struct profile *profile, const struct stack *stack,
                     const uint32_t *frames, size_t depth)
{
	return stack->series == profile->series && stack->depth == depth &&
	       memcmp(stack->frames, frames, depth * sizeof *frames) == 0;
}

static struct stack *append_copy(struct profile *profile, const uint32_t *frames, size_t depth)
{
	struct stack *stack = profile_append(profile, depth);

	if (depth)
		memcpy(stack->frames, frames, depth * sizeof *frames);
	return stack;
}

static struct stack *find_or_append(struct profile *profile, const uint32_t *frames, size_t depth,
                                    uint32_t hash)
{
	struct hash_probe probe = hash_probe(hash);
	uint32_t id;

	while ((id = hash_next(&profile->index, &probe)) != NO_ID)
		if (id < profile->stacks.count &&
		    is_stack(profile, profile->stacks.items[id], frames, depth))
			return profile->stacks.items[id];
	hash_insert(&profile->index, probe.hash, (uint32_t)profile->stacks.count);
	return append_copy(profile, frames, depth);
}

/* Fetches the stacks that the queued ones are likely to equal. */
static ALWAYS_INLINE void prefetch_queue(const struct profile *profile)
{
	uint32_t ids[HASH_BATCH];
	size_t count = 0;

	for (size_t i = 0; i < profile->queue.count; i++) {
		ids[count] = hash_first(&profile->index, profile->queue.items[i].hash);
		if (ids[count] < profile->stacks.count)
			PREFETCH(&profile->stacks.items[ids[count++]]);
	}
	for (size_t i = 0; i < count; i++)
		stack_prefetch(profile->stacks.items[ids[i]]);
}

void profile_flush(struct profile *profile)
{
	const uint32_t *frames = profile->queued_frames.items;

	prefetch_queue(profile);
	for (size_t i = 0; i < profile->queue.count; i++) {
		const struct queued_stack *queued = &profile->queue.items[i];
		struct stack *stack = find_or_append(profile, frames, queued->depth, queued->hash);

		weight_add(&stack->value, queued->value);
		frames += queued->depth;
	}
	profile->queue.count = profile->queued_frames.count = 0;
}

void profile_add(struct profile *profile, const uint32_t *frames, size_t depth, weight value)
{
	struct frames *queued = &profile->queued_frames;
	uint32_t hash = (depth ? hash_bytes(frames, depth * sizeof *frames) : 0) +
	                profile->series * 0x9e3779b1U;

	if (depth >= NO_ID)
		memory_exhausted();
	hash_prefetch(&profile->index, hash);
	ARRAY_PUSH(profile->queue, (struct queued_stack){ value, hash, (uint32_t)depth });
	ARRAY_APPEND(*queued, frames, depth);
	if (profile->queue.count == HASH_BATCH || queued->count > MOST_QUEUED_FRAMES)
		profile_flush(profile);
}

uint32_t profile_add_new(struct profile *profile, const uint32_t *frames, size_t depth,
                         weight value)
{
	append_copy(profile, frames, depth)->value = value;
	return (uint32_t)profile->stacks.count - 1;
}

/* For each name of `other`, its frame in `profile`; for the caller to free. */
static uint32_t *adopt_names(struct profile *profile, const struct profile *other)
{
	uint32_t *frames = ids_new(interner_count(&other->names));

	interner_add_all(&profile->names, other->names.strings.items, interner_count(&other->names),
	                 frames);
	return frames;
}

struct renumbering {
	const struct profile *profile;
	uint32_t *frames;
};

static void renumber_stacks(void *context, size_t first, size_t end)
{
	const struct renumbering *renumbering = context;
	const uint32_t *frames = renumbering->frames;

	for (size_t i = first; i < end; i++) {
		struct stack *stack = profile_stack(renumbering->profile, i);

		for (uint32_t level = 0, depth = stack->depth; level < depth; level++)
			stack->frames[level] = frames[stack->frames[level]];
	}
}

void profile_absorb(struct profile *profile, struct profile *other)
{
	struct renumbering renumbering = { other, ids_new(interner_count(&other->names)) };
	size_t count = other->stacks.count;

	hash_release(&profile->index);
	hash_release(&other->index);
	interner_absorb(&profile->names, &other->names, renumbering.frames);
	parallel_for(profile->threads, count, STACKS_GRAIN, renumber_stacks, &renumbering);
	free(renumbering.frames);
	ARRAY_RESERVE(profile->stacks, count);
	for (size_t i = 0; i < count; i++)
		profile->stacks.items[profile->stacks.count++] = other->stacks.items[i];
	arena_absorb(&profile->arena, &other->arena);
	profile_release(other);
}

void profile_add_all(struct profile *profile, const struct profile *other)
{
	uint32_t *adopted = adopt_names(profile, other);
	struct frames frames = { 0 };

	for (size_t i = 0; i < other->stacks.count; i++) {
		const struct stack *stack = profile_stack(other, i);

		frames.count = 0;
		for (uint32_t level = 0; level < stack->depth; level++)
			ARRAY_PUSH(frames, adopted[stack->frames[level]]);
		profile_add(profile, frames.items, frames.count, stack->value);
	}
	profile_flush(profile);
	ARRAY_RELEASE(frames);
	free(adopted);
}

static void weigh_runs(struct profile *profile, const int64_t *factors)
{
	weight *sums = profile->timeline.sums, old_sum = 0;

	for (size_t run = 0; run < profile->timeline.count; run++) {
		weight value = sums[run + 1] - old_sum;

		old_sum = sums[run + 1];
		sums[run + 1] = sums[run];
		weight_add(&sums[run + 1],
		           weight_scale(value, factors[profile_line(profile, run)->series], 1,
		                        ROUND_NEAREST));
	}
}

void profile_weigh_series(struct profile *profile, const int64_t *factors)
{
	size_t kept = 0;

	weigh_runs(profile, factors);
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);
		int64_t factor = factors[stack->series];

		if (factor != 1) {
			stack->value = weight_scale(stack->value, factor, 1, ROUND_NEAREST);
			stack->before = weight_scale(stack->before, factor, 1, ROUND_NEAREST);
		}
		profile->stacks.items[kept] = stack;
		kept += factor || profile->order != ORDER_SORTED;
	}
	if (kept < profile->stacks.count)
		hash_release(&profile->index);
	profile->stacks.count = kept;
}

void profile_scale(struct profile *profile, weight numerator, weight denominator)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		stack->value = weight_scale(stack->value, numerator, denominator, ROUND_NEAREST);
	}
}

bool fail_zero_total(struct error *error)
{
	return FAIL(error, "the weights sum to zero, so they cannot be scaled to a total");
}

bool profile_normalize(struct profile *profile, weight total, struct error *error)
{
	weight current = profile_total(profile);

	if (!current && profile->stacks.count)
		return fail_zero_total(error);
	profile_scale(profile, total, current);
	return true;
}

void profile_reverse(struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		frames_reverse(stack->frames, stack->depth);
	}
}

static void move_to_first_column(void *context, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++) {
		struct stack *stack = profile_stack(context, i);

		stack->before = stack->value;
		stack->value = 0;
	}
}

struct profile *profile_compare(struct profile *before, struct profile *after)
{
	/* Only the stacks that move need new frames. */
	struct profile *larger = before->stacks.count > after->stacks.count ? before : after;

	parallel_for(before->threads, before->stacks.count, STACKS_GRAIN, move_to_first_column,
	             before);
	profile_absorb(larger, larger == before ? after : before);
	larger->compares = true;
	return larger;
}

weight profile_total(const struct profile *profile)
{
	weight total = 0;

	if (profile->timeline.sums)
		return profile->timeline.sums[profile->timeline.count];
	for (size_t i = 0; i < profile->stacks.count; i++)
		weight_add(&total, profile_stack(profile, i)->value);
	return total;
}

size_t profile_memory(const struct profile *profile)
{
	const size_t to_sort = sizeof(struct sort_item) + 3 * sizeof(uint32_t);
	size_t tables = hash_memory(&profile->index) + hash_memory(&profile->names.index) +
	                profile->stacks.capacity * sizeof(struct stack *);

	/* A table that doubles needs its old self and the new one at once. */
	return profile->arena.size + interner_memory(&profile->names) + 2 * tables +
	       (profile->stacks.count + interner_count(&profile->names)) * to_sort;
}

void profile_add_names(const struct profile *profile, const uint32_t *frames, size_t depth,
                       struct buffer *out)
{
	for (size_t level = 0; level < depth; level++) {
		if (level)
			buffer_add_char(out, ';');
		buffer_add(out, profile_name(profile, frames[level]));
	}
}

bool fail_long_stack(struct error *error)
{
	return FAIL(error,
	            "a stack, with its names written out, passes the limit of %zu MiB for a line",
	            RECORD_LIMIT / MIB);
}

bool profile_surely_fits(const struct profile *profile, size_t depth)
{
	return (uint64_t)depth * (profile->longest_name + 1) <= RECORD_LIMIT;
}

bool profile_check_size(const struct profile *profile, const uint32_t *frames, size_t depth,
                        struct error *error)
{
	size_t bytes = 0;

	if (profile_surely_fits(profile, depth))
		return true;
	for (size_t level = 0; level < depth; level++)
		bytes += profile_name(profile, frames[level]).size + 1;
	return bytes <= RECORD_LIMIT || fail_long_stack(error);
}

bool fail_at_stack(const struct profile *profile, const struct stack *stack, struct error *error,
                   const char *fault)
{
	struct buffer text = { 0 };

	profile_add_names(profile, stack->frames, stack->depth, &text);
	error_format(error, "the weight of '%s' %s", EXCERPT(buffer_span(&text)), fault);
	buffer_release(&text);
	return false;
}

void profile_release(struct profile *profile)
{
	interner_release(&profile->names);
	ARRAY_RELEASE(profile->stacks);
	arena_release(&profile->arena);
	hash_release(&profile->index);
	ARRAY_RELEASE(profile->queue);
	ARRAY_RELEASE(profile->queued_frames);
	free(profile->shared);
	free(profile->ranks);
	timeline_release(&profile->timeline);
	*profile = (struct profile){ .threads = profile->threads, .series = profile->series };
}

void frames_reverse(uint32_t *frames, size_t count)
{
	for (size_t i = 0; i < count / 2; i++)
		SWAP(frames[i], frames[count - 1 - i]);
}
