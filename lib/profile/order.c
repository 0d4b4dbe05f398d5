#include "profile/order.h"

#include <assert.h>
#include <stdatomic.h>

#include "base/id_map.h"
#include "base/parallel.h"
#include "base/sort.h"

/* After the sort, an item's key holds its shared frames, and this if it is to go. */
#define DROPPED ((uint64_t)1 << 32)

/* Runs that take turns more often than once in this many stacks are quicker to sort than to merge.
 */
#define SHORTEST_PIECES 16

#define DEEP_STACK 256

struct ordering {
	struct profile *profile;
	struct sort_item *items;
	uint32_t (*roots)[2]; /* for each name, what stands for it as a root: [0] alone, [1] not */
	uint32_t root_count;  /* 0 if each name stands for itself */
	uint32_t empty, unknown;
	bool keeps_zeros;
	unsigned rank_bits, ranks_per_key;
	atomic_size_t first_too_large;
};

uint32_t profile_safe_root(struct profile *profile, uint32_t frame, bool alone)
{
	struct span whole = profile_name(profile, frame), name = whole;
	struct buffer safe = { 0 };

	while (span_skip(&name, UTF8_BOM))
		name = span_trim_start(name);
	if (!name.size && alone)
		name = SPAN(EMPTY_STACK_NAME);
	if (name.data[0] == '#' && (name.size == 1 ? alone : is_blank(name.data[1]))) {
		buffer_add(&safe, SPAN("#_"));
		buffer_add(&safe, span_after(name, 1));
		name = buffer_span(&safe);
	}
	if (name.data != whole.data)
		frame = interner_add(&profile->names, name);
	buffer_release(&safe);
	return frame;
}

static bool may_be_unsafe_root(struct span name)
{
	return !name.size || name.data[0] == '#' || name.data[0] == UTF8_BOM.data[0];
}

static void choose_roots(struct ordering *ordering)
{
	struct profile *profile = ordering->profile;
	uint32_t count, frame = 0;

	ordering->empty = interner_add(&profile->names, SPAN(EMPTY_STACK_NAME));
	count = interner_count(&profile->names);
	while (frame < count && !may_be_unsafe_root(profile_name(profile, frame)))
		frame++;
	if (frame == count)
		return;
	ordering->unknown = interner_add(&profile->names, SPAN("[unknown]"));
	ordering->root_count = count;
	ordering->roots = memory_alloc(count, sizeof *ordering->roots);
	for (frame = 0; frame < count; frame++) {
		ordering->roots[frame][0] = profile_safe_root(profile, frame, true);
		ordering->roots[frame][1] = profile_safe_root(profile, frame, false);
	}
}

static void make_items(void *context, size_t first, size_t end)
{
	const struct ordering *ordering = context;

	for (size_t i = first; i < end; i++)
		ordering->items[i].thing = ordering->profile->stacks.items[i];
}

static void mend_ends(const struct ordering *ordering, struct stack *stack)
{
	if (UNLIKELY(ordering->root_count) && stack->depth > 1 &&
	    !profile_name(ordering->profile, stack->frames[stack->depth - 1]).size)
		stack->frames[stack->depth - 1] = ordering->unknown;
	if (UNLIKELY(!stack->depth)) {
		stack->frames[0] = ordering->empty;
		stack->depth = 1;
	} else if (UNLIKELY(stack->frames[0] < ordering->root_count)) {
		stack->frames[0] = ordering->roots[stack->frames[0]][stack->depth > 1];
	}
}

/* True if `name` sorts before `prefix` with `;` after it, given that it sorts after `prefix`. */
static bool precedes_children(struct span name, struct span prefix)
{
	return span_starts(name, prefix) && (uint8_t)name.data[prefix.size] < ';';
}

/*
 * A stack's bytes are a run of tokens, `name;` and a last `name`, none of which can be cut short
 * by another. So stacks compare as the ranks of their tokens do. Rank 0 is left for "no more".
 */
static void rank_names(struct ordering *ordering)
{
	struct profile *profile = ordering->profile;
	uint32_t count = interner_count(&profile->names), rank = 0;
	uint32_t *order = sort_spans(profile->names.strings.items, count, profile->threads);
	size_t open = 0; /* names whose `name;` is yet to come are kept at the start of `order` */

	free(profile->ranks);
	profile->ranks = memory_alloc(count, sizeof *profile->ranks);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t frame = order[i];

		if (i + 2 * STACKS_AHEAD < count) {
			PREFETCH(&profile->names.strings.items[order[i + 2 * STACKS_AHEAD]]);
			PREFETCH(profile_name(profile, order[i + STACKS_AHEAD]).data);
			PREFETCH(profile->ranks[order[i + STACKS_AHEAD]]);
		}
		while (open && !precedes_children(profile_name(profile, frame),
		                                  profile_name(profile, order[open - 1])))
			profile->ranks[order[--open]][1] = ++rank;
		profile->ranks[frame][0] = ++rank;
		order[open++] = frame;
	}
	while (open)
		profile->ranks[order[--open]][1] = ++rank;
	free(order);
	ordering->rank_bits = 32 - (unsigned)__builtin_clz(rank | 1);
	ordering->ranks_per_key = 63 / ordering->rank_bits;
}

static void set_stack_keys(const void *context, struct sort_item *items, size_t count, size_t level)
{
	const struct ordering *ordering = context;
	uint32_t(*ranks)[2] = ordering->profile->ranks;
	size_t first = level * ordering->ranks_per_key, end = first + ordering->ranks_per_key;
	unsigned bits = ordering->rank_bits;

	for (size_t i = 0; i < count; i++) {
		struct stack *stack = items[i].thing;
		uint64_t key = 0;
		size_t depth, stop;

		if (i + STACKS_AHEAD < count) {
			const struct stack *ahead = items[i + STACKS_AHEAD].thing;

			PREFETCH(&ahead->depth);
			PREFETCH(&ahead->frames[end]);
		}
		if (!level)
			mend_ends(ordering, stack);
		depth = stack->depth;
		stop = MIN(end, depth);
		for (size_t at = first; at < stop; at++)
			key = key << bits | ranks[stack->frames[at]][at + 1 < depth];
		items[i].key = key << (end - stop) * bits << 1 | (end < depth);
	}
}

/* Not with vectors, which would read on into a weight that another thread is summing. */
static uint32_t shared_frames(const struct stack *a, const struct stack *b)
{
	uint32_t shared = 0, most = MIN(a->depth, b->depth);

	while (shared < most && a->frames[shared] == b->frames[shared])
		shared++;
	return shared;
}

static bool stack_precedes(const struct profile *profile, const struct stack *a,
                           const struct stack *b)
{
	/* The last frame that both have ranks differently in a stack that goes on. */
	uint32_t at = MIN(shared_frames(a, b), MIN(a->depth, b->depth) - 1);

	return profile->ranks[a->frames[at]][at + 1 < a->depth] <
	       profile->ranks[b->frames[at]][at + 1 < b->depth];
}

/* How many of the sorted `stacks` do not come after `limit`. It costs the logarithm of that. */
static size_t count_up_to(const struct profile *profile, struct stack *const *stacks, size_t count,
                          const struct stack *limit)
{
	size_t passed = 0, step = 1;

	for (; passed + step <= count && !stack_precedes(profile, limit, stacks[passed + step - 1]);
	     step *= 2)
		passed += step;
	while (step /= 2)
		if (passed + step <= count &&
		    !stack_precedes(profile, limit, stacks[passed + step - 1]))
			passed += step;
	return passed;
}

/* Stacks that are in order already. */
struct sorted_run {
	struct stack **first, **end;
};

/* Finds the runs that the stacks form. Returns 0 as soon as there are more than `most`. */
static size_t find_runs(const struct ordering *ordering, struct sorted_run *runs, size_t most)
{
	const struct profile *profile = ordering->profile;
	struct stack **stacks = profile->stacks.items;
	size_t count = 0;

	for (size_t i = 0; i < profile->stacks.count; i++) {
		mend_ends(ordering, profile_stack(profile, i));
		if (!i || stack_precedes(profile, stacks[i], stacks[i - 1])) {
			if (count == most)
				return 0;
			runs[count++].first = &stacks[i];
		}
		runs[count - 1].end = &stacks[i + 1];
	}
	return count;
}

/*
 * Text that was sorted leaves one run for each thread that read it, made of whole chunks. Merging
 * those takes few comparisons. Returns false if the stacks are in no such
 * order.
 */
static bool merge_runs(const struct ordering *ordering)
{
	const struct profile *profile = ordering->profile;
	struct sort_item *item = ordering->items;
	struct sorted_run runs[MAX_THREADS];
	size_t count = find_runs(ordering, runs, MAX(MIN(profile->threads, MAX_THREADS), 1));

	for (size_t pieces = 0; count; pieces++) {
		struct sorted_run *least = runs;
		size_t taken;

		if (pieces > MAX_THREADS + (size_t)(item - ordering->items) / SHORTEST_PIECES)
			return false;
		for (size_t i = 1; i < count; i++)
			least = stack_precedes(profile, *runs[i].first, *least->first) ? &runs[i]
			                                                               : least;
		taken = (size_t)(least->end - least->first);
		for (size_t i = 0; i < count; i++)
			if (&runs[i] != least)
				taken = count_up_to(profile, least->first, taken, *runs[i].first);
		while (taken--)
			item++->thing = *least->first++;
		if (least->first == least->end)
			*least = runs[--count];
	}
	return item > ordering->items;
}

static void put_in_order(struct ordering *ordering)
{
	const struct profile *profile = ordering->profile;
	size_t count = profile->stacks.count;

	if (merge_runs(ordering))
		return;
	parallel_for(profile->threads, count, 16 * STACKS_GRAIN, make_items, ordering);
	sort_items(ordering->items, count, set_stack_keys, ordering, profile->threads);
}

static void note_too_large(struct ordering *ordering, size_t index)
{
	size_t first = ordering->first_too_large;

	while (index < first &&
	       !atomic_compare_exchange_weak(&ordering->first_too_large, &first, index))
		;
}

/* Sums each run of equal stacks that starts in this range into its first. */
static void sum_runs(void *context, size_t first, size_t end)
{
	struct ordering *ordering = context;
	struct sort_item *items = ordering->items;
	size_t count = ordering->profile->stacks.count, leader = SIZE_MAX;

	for (size_t i = first; i < end || leader != SIZE_MAX; i++) {
		struct stack *stack = i < count ? items[i].thing : NULL;
		const struct stack *last = i ? items[i - 1].thing : NULL;
		uint32_t shared = stack && last ? shared_frames(stack, last) : 0;
		bool repeats = stack && last && shared == stack->depth && shared == last->depth;
		struct stack *sum = leader == SIZE_MAX ? NULL : items[leader].thing;

		if (i + STACKS_AHEAD < count)
			stack_prefetch(items[i + STACKS_AHEAD].thing);
		if (i < end)
			items[i].key = shared | (repeats ? DROPPED : 0);
		if (repeats && sum) {
			weight_add(&sum->value, stack->value);
			weight_add(&sum->before, stack->before);
			stack->series = sum->series;
		}
		if (repeats)
			continue;
		if (sum && !sum->value && !sum->before && !ordering->keeps_zeros)
			items[leader].key |= DROPPED;
		if (sum && !(weight_fits(sum->value) && weight_fits(sum->before)))
			note_too_large(ordering, leader);
		leader = i < end ? i : SIZE_MAX;
	}
}

static void keep_survivors(struct ordering *ordering)
{
	struct profile *profile = ordering->profile;
	uint32_t shared = UINT32_MAX;
	size_t kept = 0;

	free(profile->shared);
	profile->shared = memory_alloc(profile->stacks.count, sizeof *profile->shared);
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct sort_item item = ordering->items[i];
		bool stays = !(item.key & DROPPED);

		shared = MIN(shared, (uint32_t)item.key);
		profile->stacks.items[kept] = item.thing;
		profile->shared[kept] = shared;
		shared |= -(uint32_t)stays;
		kept += stays;
	}
	profile->stacks.count = kept;
}

static bool sort_stacks(struct ordering *ordering, struct error *error)
{
	struct profile *profile = ordering->profile;
	size_t count = profile->stacks.count;
	bool ok;

	rank_names(ordering);
	ordering->items = memory_alloc(count, sizeof *ordering->items);
	put_in_order(ordering);
	parallel_for(profile->threads, count, STACKS_GRAIN, sum_runs, ordering);
	ok = ordering->first_too_large == SIZE_MAX ||
	     fail_at_stack(profile, ordering->items[ordering->first_too_large].thing, error,
	                   SUM_TOO_LARGE);
	keep_survivors(ordering);
	free(ordering->items);
	return ok;
}

/* Two deep stacks may take turns any number of times, so their shared prefix is remembered. */
static uint32_t shared_by_runs(const struct profile *profile, struct id_map *prefixes, uint32_t a,
                               uint32_t b)
{
	const struct stack *first = profile->stacks.items[a], *second = profile->stacks.items[b];
	uint64_t key = (uint64_t)a << 32 | b;
	uint32_t shared;

	if (MIN(first->depth, second->depth) < DEEP_STACK)
		return shared_frames(first, second);
	shared = id_map_get(prefixes, key);
	return shared != NO_ID ? shared : id_map_add(prefixes, key, shared_frames(first, second));
}

/* Drops runs of no weight, and joins equal neighbours. */
static void join_runs(struct profile *profile)
{
	struct timeline *timeline = &profile->timeline;
	struct id_map prefixes = { 0 };
	size_t kept = 0;

	profile->shared = memory_resize(profile->shared, timeline->count, sizeof *profile->shared);
	for (size_t run = 0; run < timeline->count; run++) {
		uint32_t stack = timeline->stacks[run], depth = profile_line(profile, run)->depth;
		uint32_t shared =
			kept ? shared_by_runs(profile, &prefixes, timeline->stacks[kept - 1], stack)
			     : 0;
		weight end = timeline->sums[run + 1];

		if (shared < depth || shared < profile_line(profile, kept - 1)->depth) {
			profile->shared[kept] = shared;
			timeline->stacks[kept++] = stack;
		}
		timeline->sums[kept] = end;
		kept -= !timeline_weight(timeline, kept - 1);
	}
	timeline->count = kept;
	id_map_release(&prefixes);
}

static bool settle_timeline(const struct ordering *ordering, struct error *error)
{
	struct profile *profile = ordering->profile;

	for (size_t i = 0; i < profile->stacks.count; i++)
		mend_ends(ordering, profile_stack(profile, i));
	join_runs(profile);
	for (size_t run = 0; run < profile->timeline.count; run++)
		if (!weight_fits(timeline_weight(&profile->timeline, run)))
			return fail_at_stack(profile, profile_line(profile, run), error,
			                     SUM_TOO_LARGE);
	return true;
}

static bool sort(struct profile *profile, bool keeps_zeros, struct error *error)
{
	struct ordering ordering = { .profile = profile,
		                     .keeps_zeros = keeps_zeros,
		                     .first_too_large = SIZE_MAX };
	bool ok;

	assert(!profile->queue.count);
	hash_release(&profile->index);
	choose_roots(&ordering);
	ok = profile->order == ORDER_SORTED ? sort_stacks(&ordering, error)
	                                    : settle_timeline(&ordering, error);
	free(ordering.roots);
	return ok;
}

bool profile_sort(struct profile *profile, struct error *error)
{
	return sort(profile, false, error);
}

void profile_sort_partial(struct profile *profile)
{
	sort(profile, false, &(struct error){ 0 });
}

void profile_sort_with_zeros(struct profile *profile)
{
	sort(profile, true, &(struct error){ 0 });
}
