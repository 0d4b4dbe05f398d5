#include "ops/rank.h"

#include <stdatomic.h>

#include "base/parallel.h"
#include "profile/order.h"

/* Kept small, since it is touched for every frame of every stack. */
struct counter {
	weight total;
	size_t last_stack; /* counted from 1 */
};

/* The weights of one column of a profile, by name. */
struct column {
	struct counter *counters;
	weight *selves;
	weight total;
	bool has_negative;
};

struct count {
	const struct profile *profile;
	enum rank_scope scope;
	const bool *matches;
	atomic_size_t next;
	struct column columns[MAX_THREADS][2];
};

static void count_stack(const struct count *count, struct column *column, size_t index,
                        weight value)
{
	const struct stack *stack = count->profile->stacks.items[index];
	bool is_all = count->scope == RANK_ALL, is_callers = count->scope == RANK_CALLERS;

	column->total += value;
	column->has_negative |= value < 0;
	/* Each level is the callee of one call. */
	for (uint32_t level = !is_all; value && level < stack->depth; level++) {
		uint32_t frame = stack->frames[level - is_callers];
		struct counter *counter = &column->counters[frame];

		if (!is_all && !count->matches[stack->frames[level - !is_callers]])
			continue;
		if (counter->last_stack != index + 1)
			counter->total += value;
		counter->last_stack = index + 1;
		if (level + 1 == stack->depth)
			column->selves[frame] += value;
	}
}

static void count_stacks(void *context, unsigned worker)
{
	struct count *count = context;
	const struct profile *profile = count->profile;
	struct column columns[2] = { 0 };
	size_t first;

	for (int i = 0; i <= profile->compares; i++) {
		columns[i].counters =
			memory_zeroed(interner_count(&profile->names), sizeof(struct counter));
		columns[i].selves = memory_zeroed(interner_count(&profile->names), sizeof(weight));
	}
	while ((first = atomic_fetch_add(&count->next, STACKS_GRAIN)) < profile->stacks.count) {
		for (size_t i = first; i < MIN(first + STACKS_GRAIN, profile->stacks.count); i++) {
			const struct stack *stack = profile_stack(profile, i);

			count_stack(count, &columns[0], i, stack->value);
			if (profile->compares)
				count_stack(count, &columns[1], i, stack->before);
		}
	}
	memcpy(count->columns[worker], columns, sizeof columns);
}

static struct function_weights gather(const struct count *count, unsigned workers, int column,
                                      uint32_t frame)
{
	struct function_weights sum = { 0 };

	for (unsigned i = 0; i < workers && count->columns[i][column].selves; i++) {
		sum.self += count->columns[i][column].selves[frame];
		sum.total += count->columns[i][column].counters[frame].total;
	}
	return sum;
}

void ranking_init(struct ranking *ranking, const struct profile *profile, enum rank_scope scope,
                  const bool *matches)
{
	struct count count = { .profile = profile, .scope = scope, .matches = matches };
	/* Each worker needs a table of all names, so it must get enough stacks to repay that. */
	size_t worthwhile =
		profile->stacks.count / MAX(STACKS_GRAIN, interner_count(&profile->names) / 2);
	unsigned workers = (unsigned)MAX(MIN(MIN(profile->threads, MAX_THREADS), worthwhile), 1);

	*ranking = (struct ranking){ .now.unit = profile->unit, .before.unit = profile->unit };
	parallel_run(workers, count_stacks, &count);
	for (uint32_t frame = 0; frame < interner_count(&profile->names); frame++) {
		struct ranked row = { .name = profile_name(profile, frame),
			              .now = gather(&count, workers, 0, frame),
			              .before = gather(&count, workers, 1, frame) };

		if (row.now.self || row.now.total || row.before.self || row.before.total)
			ARRAY_PUSH(ranking->rows, row);
	}
	for (unsigned i = 0; i < workers; i++) {
		ranking->now.total += count.columns[i][0].total;
		ranking->before.total += count.columns[i][1].total;
		for (int column = 0; column < 2; column++) {
			ranking->has_negative |= count.columns[i][column].has_negative;
			free(count.columns[i][column].counters);
			free(count.columns[i][column].selves);
		}
	}
	ranking->now.size = ranking->now.total;
	ranking->before.size = ranking->before.total;
}

void ranking_allow_for_signs(struct ranking *ranking, struct profile *profile)
{
	if (!ranking->has_negative)
		return;
	/* Equal stacks are summed first, so that the order of reading does not matter. */
	profile_sort_partial(profile);
	ranking->now.size = ranking->before.size = 0;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		ranking->now.size += weight_abs(stack->value);
		ranking->before.size += weight_abs(stack->before);
	}
}

static int compare_rows(const void *first, const void *second)
{
	const struct ranked *a = first, *b = second;

	if (a->key != b->key)
		return COMPARE(b->key, a->key);
	if (a->tie_break != b->tie_break)
		return COMPARE(b->tie_break, a->tie_break);
	return span_compare(a->name, b->name);
}

void ranking_sort(struct ranking *ranking)
{
	ARRAY_SORT(ranking->rows, compare_rows);
}

void ranking_release(struct ranking *ranking)
{
	ARRAY_RELEASE(ranking->rows);
}

weight ranking_change(const struct ranking *ranking, weight before, weight now)
{
	return weight_percent(now, ranking->now.size) -
	       weight_percent(before, ranking->before.size);
}
