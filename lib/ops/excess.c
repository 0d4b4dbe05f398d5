#include "ops/excess.h"

#include <math.h>

#include "base/median.h"

/* A callee with this much of its caller's excess is named instead. */
#define NEARLY_ALL 0.85

/* The total of one function in one group. */
struct cell {
	weight value;
	uint32_t function;
};

/* The shares that one function has in all the groups. */
struct shares {
	double middle[3]; /* in ascending order; the median of all but one is among them */
	double sum;
	size_t first, count; /* of those that are not 0, while they are gathered */
};

/* What is known of a function while one group is looked at. */
struct mark {
	size_t stack; /* the last that counted, from 1 */
	size_t cell;
	double excess, below, depth; /* the last two are sums over the stacks below the leader */
};

struct work {
	struct groups *groups;
	const struct profile *profile;
	const bool *followed;
	uint32_t *stacks;               /* indexes, group after group */
	size_t *stack_ends, *cell_ends; /* each starts with a 0 */
	ARRAY(struct cell) cells;
	struct shares *shares; /* by name */
	struct mark *marks;    /* by name */
};

static void order_stacks(struct work *work, const uint32_t *owners)
{
	size_t count = work->profile->stacks.count, *ends = work->stack_ends;

	for (size_t i = 0; i < count; i++)
		ends[owners[i] + 2]++;
	for (size_t group = 0; group < work->groups->list.count; group++)
		ends[group + 2] += ends[group + 1];
	for (uint32_t i = 0; i < count; i++)
		work->stacks[ends[owners[i] + 1]++] = i;
}

static const struct stack *stack_at(const struct work *work, size_t place)
{
	return work->profile->stacks.items[work->stacks[place]];
}

/* A function counts once in a stack. All that are followed count as function 0. */
static void sum_group(struct work *work, size_t group)
{
	size_t first = work->stack_ends[group];

	if (work->followed) {
		work->marks[0].cell = work->cells.count;
		ARRAY_PUSH(work->cells, (struct cell){ 0 });
	}
	for (size_t place = first; place < work->stack_ends[group + 1]; place++) {
		const struct stack *stack = stack_at(work, place);

		for (uint32_t level = 1; level < stack->depth; level++) {
			uint32_t function = stack->frames[level];
			struct mark *mark = &work->marks[work->followed ? 0 : function];

			if (mark->stack == place + 1 ||
			    (work->followed && !work->followed[function]))
				continue;
			if (mark->stack <= first && !work->followed) {
				mark->cell = work->cells.count;
				ARRAY_PUSH(work->cells, (struct cell){ .function = function });
			}
			mark->stack = place + 1;
			work->cells.items[mark->cell].value += stack->value;
		}
	}
	work->cell_ends[group + 1] = work->cells.count;
}

static double share_of(const struct work *work, size_t group, const struct cell *cell)
{
	return (double)cell->value / (double)work->groups->list.items[group].total;
}

/* A function that is missing from a group has a share of 0 there, which is never stored. */
static void find_middles(struct work *work)
{
	size_t groups = work->groups->list.count, names = interner_count(&work->profile->names);
	double *values = memory_alloc(work->cells.count, sizeof *values);

	for (size_t i = 0; i < work->cells.count; i++)
		work->shares[work->cells.items[i].function].count++;
	for (size_t function = 0, end = 0; function < names; function++)
		work->shares[function].first = end += work->shares[function].count;
	for (size_t group = 0, i = 0; group < groups; group++) {
		for (; i < work->cell_ends[group + 1]; i++) {
			struct shares *shares = &work->shares[work->cells.items[i].function];

			shares->sum += values[--shares->first] =
				share_of(work, group, &work->cells.items[i]);
		}
	}
	for (struct shares *shares = work->shares; shares < work->shares + names; shares++) {
		for (size_t i = 0, zeros = groups - shares->count; i < LENGTH(shares->middle);
		     i++) {
			size_t rank = MIN((groups - 2) / 2 + i, groups - 1);

			if (rank >= zeros)
				shares->middle[i] = select_rank(values + shares->first,
				                                shares->count, rank - zeros);
		}
	}
	free(values);
}

/* The median of the shares, without one that equals `own`. */
static double usual_share(const struct shares *shares, double own, size_t groups)
{
	const double *middle = shares->middle;
	double low = middle[own <= middle[0]], high = middle[1 + (own <= middle[1])];

	return groups % 2 ? (low + high) / 2 : low;
}

static double excess_share(const struct work *work, size_t group, const struct cell *cell)
{
	double share = share_of(work, group, cell);

	return share - usual_share(&work->shares[cell->function], share, work->groups->list.count);
}

/* True if `a` is to be named rather than `b`, given their scores. */
static bool wins(const struct work *work, const struct cell *a, double a_score,
                 const struct cell *b, double b_score)
{
	if (a_score != b_score || !b)
		return a_score > b_score;
	return span_compare(profile_name(work->profile, a->function),
	                    profile_name(work->profile, b->function)) < 0;
}

/* The function with the largest excess, if any has one. Sets the marks of the group's functions. */
static const struct cell *find_leader(struct work *work, size_t group)
{
	const struct cell *leader = NULL;
	double most = 0;

	for (size_t i = work->cell_ends[group]; i < work->cell_ends[group + 1]; i++) {
		const struct cell *cell = &work->cells.items[i];
		double excess = excess_share(work, group, cell);

		work->marks[cell->function] = (struct mark){ .excess = excess };
		if (wins(work, cell, excess, leader, most)) {
			leader = cell;
			most = excess;
		}
	}
	return leader;
}

static void measure_callees(struct work *work, size_t group, uint32_t leader)
{
	for (size_t place = work->stack_ends[group]; place < work->stack_ends[group + 1]; place++) {
		const struct stack *stack = stack_at(work, place);
		double share = (double)stack->value / (double)work->groups->list.items[group].total;
		uint32_t top = 1;

		while (top < stack->depth && stack->frames[top] != leader)
			top++;
		for (uint32_t level = top; level < stack->depth; level++) {
			struct mark *mark = &work->marks[stack->frames[level]];

			if (mark->stack == place + 1)
				continue;
			mark->stack = place + 1;
			mark->below += share;
			mark->depth += share * (level - top);
		}
	}
}

/* The deepest function below the leader that has nearly its excess, or else the leader itself. */
static const struct cell *find_callee(struct work *work, size_t group, const struct cell *leader)
{
	double least = NEARLY_ALL * work->marks[leader->function].excess, deepest = 0;
	const struct cell *found = leader;

	measure_callees(work, group, leader->function);
	for (size_t i = work->cell_ends[group]; i < work->cell_ends[group + 1]; i++) {
		const struct cell *cell = &work->cells.items[i];
		const struct mark *mark = &work->marks[cell->function];

		if (mark->excess >= least && mark->below >= least &&
		    wins(work, cell, mark->depth / mark->below, found, deepest)) {
			found = cell;
			deepest = mark->depth / mark->below;
		}
	}
	return found;
}

/* Shares are doubles, so an excess is rounded to hundredths, unless the weights are that small. */
static void describe(const struct work *work, size_t index, const struct cell *cell)
{
	struct group *group = &work->groups->list.items[index];
	const struct shares *shares = &work->shares[cell->function];
	size_t count = work->groups->list.count;
	double share = share_of(work, index, cell);
	weight step = group->total < WEIGHT(1) ? 1 : WEIGHT(1) / 100;

	group->value = cell->value;
	group->usual_share = count > 1 ? usual_share(shares, share, count) : share;
	group->mean_share = count > 1 ? MAX(shares->sum - share, 0) / (double)(count - 1) : share;
	group->excess = step * (weight)round((share - group->usual_share) * (double)group->total /
	                                     (double)step);
}

void find_excesses(struct groups *groups, const struct profile *profile, const uint32_t *owners,
                   const struct group_options *options)
{
	size_t count = groups->list.count, names = interner_count(&profile->names);
	struct work work = {
		.groups = groups,
		.profile = profile,
		.followed = options->followed,
		.stacks = ids_new(profile->stacks.count),
		.stack_ends = memory_zeroed(count + 2, sizeof(size_t)),
		.cell_ends = memory_zeroed(count + 1, sizeof(size_t)),
		.shares = memory_zeroed(names, sizeof(struct shares)),
		.marks = memory_zeroed(names, sizeof(struct mark)),
	};

	order_stacks(&work, owners);
	for (size_t group = 0; group < count; group++)
		sum_group(&work, group);
	if (count > 1)
		find_middles(&work);
	for (size_t group = 0; group < count; group++) {
		const struct cell *cell;

		if (work.followed) {
			groups->list.items[group].function = options->follow_as;
			describe(&work, group, &work.cells.items[group]);
		} else if (count > 1 && (cell = find_leader(&work, group))) {
			cell = find_callee(&work, group, cell);
			groups->list.items[group].function = profile_name(profile, cell->function);
			describe(&work, group, cell);
		}
	}
	free(work.stacks);
	free(work.stack_ends);
	free(work.cell_ends);
	ARRAY_RELEASE(work.cells);
	free(work.shares);
	free(work.marks);
}
