#include "read/moments.h"

#include "read/slices.h"

/* More slices than this would be narrower than a pixel, so neighbours are joined. */
#define MOST_SHOWN_SLICES 2000

/* Samples come roughly in time order, so a small map of one slice finds most that are equal. */
void moments_add(struct moments *moments, struct moment moment)
{
	uint32_t index;

	if (moment.start != moments->latest_start)
		id_map_clear(&moments->latest);
	moments->latest_start = moment.start;
	if (moments->list.count >= NO_ID)
		memory_exhausted();
	index = id_map_add(&moments->latest, (uint64_t)moment.thread << 32 | moment.stack,
	                   (uint32_t)moments->list.count);
	if (index == moments->list.count)
		ARRAY_PUSH(moments->list, moment);
	else
		weight_add(&moments->list.items[index].value, moment.value);
}

void moments_truncate(struct moments *moments, size_t count)
{
	moments->list.count = count;
	id_map_clear(&moments->latest);
}

void moments_absorb(struct moments *moments, struct moments *other, const uint32_t *threads)
{
	for (size_t i = 0; i < other->list.count; i++) {
		struct moment *moment = &other->list.items[i];

		moment->stack += (uint32_t)moments->stacks.count;
		moment->thread = threads[moment->thread];
	}
	if (moments->list.count)
		ARRAY_APPEND(moments->list, other->list.items, other->list.count);
	else
		SWAP(moments->list, other->list);
	ARRAY_APPEND(moments->stacks, other->stacks.items, other->stacks.count);
	moments->lacks_times |= other->lacks_times;
	moments_release(other);
}

/* The stacks are in the order of the profile's, which has dropped those whose factor is 0. */
void moments_weigh(struct moments *moments, const int64_t *factors)
{
	uint32_t *indexes = ids_new(moments->stacks.count), stacks = 0;
	size_t kept = 0;

	for (size_t i = 0; i < moments->stacks.count; i++)
		if (factors[moments->stacks.items[i]->series])
			indexes[i] = stacks++;
	for (size_t i = 0; i < moments->list.count; i++) {
		struct moment moment = moments->list.items[i];
		int64_t factor = factors[moments->stacks.items[moment.stack]->series];

		moment.value = weight_scale(moment.value, factor, 1, ROUND_NEAREST);
		moment.stack = indexes[moment.stack];
		if (factor)
			moments->list.items[kept++] = moment;
	}
	moments_truncate(moments, kept);
	free(indexes);
}

void moments_hold_stacks(struct moments *moments, struct profile *profile)
{
	if (moments->lacks_times)
		moments_truncate(moments, 0);
	moments->stacks.count = 0;
	for (uint32_t i = 0; moments->list.count && i < profile->stacks.count; i++) {
		ARRAY_PUSH(moments->stacks, profile_stack(profile, i));
		profile->stacks.items[i]->series = i;
	}
}

/* Appends a moment for each stack. Returns false, and appends none, unless all roots are slices. */
static bool read_roots(struct moments *roots, const struct profile *profile)
{
	uint32_t root = NO_ID;
	int64_t start = 0;

	for (uint32_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		if (!stack->depth || stack->value < 0 ||
		    (stack->frames[0] != root &&
		     !slice_parse(profile_name(profile, root = stack->frames[0]), &start)) ||
		    weight_abs(start) > TIME_LIMIT) {
			roots->list.count = 0;
			return false;
		}
		if (stack->value)
			ARRAY_PUSH(roots->list, (struct moment){ stack->value, start, i, 0 });
	}
	return true;
}

/* Returns the step of the slices that were taken off, or 0 if the roots are something else. */
static int64_t take_roots(struct moments *moments, struct profile *profile)
{
	struct moments roots = { 0 };
	weight step = 0;

	if (read_roots(&roots, profile))
		for (size_t i = 0; i < roots.list.count; i++)
			step = weight_gcd(step, roots.list.items[i].start);
	for (size_t i = 0; step && i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		memmove(stack->frames, stack->frames + 1, --stack->depth * sizeof *stack->frames);
	}
	if (step && !moments->list.count) {
		SWAP(*moments, roots);
		interner_add(&moments->threads, SPAN(""));
		moments_hold_stacks(moments, profile);
	}
	moments_release(&roots);
	return (int64_t)step;
}

bool moments_settle(struct moments *moments, struct profile *profile,
                    const struct sample_options *options)
{
	int64_t first = INT64_MAX, last = INT64_MIN, step;
	bool has_own_times = moments->list.count;

	for (size_t i = 0; i < moments->list.count; i++)
		if (moments->list.items[i].value < 0)
			return false;
	step = profile->compares || (has_own_times && !options->step)
	               ? 0
	               : take_roots(moments, profile);
	if (!moments->list.count)
		return false;
	for (size_t i = 0; i < moments->list.count; i++) {
		first = MIN(first, moments->list.items[i].start);
		last = MAX(last, moments->list.items[i].start);
	}
	if (has_own_times)
		first = MIN(first, slices_origin(options));
	if (options->step > 0)
		step = options->step;
	else if (has_own_times)
		step = slices_auto_step(first, last);
	while (last / step - first / step >= MOST_SHOWN_SLICES)
		step *= 10;
	moments->step = step;
	moments->start = slice_round_down(first, step);
	moments->slices = (uint32_t)((last - moments->start) / step + 1);
	return true;
}

void moments_release(struct moments *moments)
{
	ARRAY_RELEASE(moments->list);
	ARRAY_RELEASE(moments->stacks);
	interner_release(&moments->threads);
	id_map_release(&moments->latest);
}
