#include "ops/groups.h"

#include "ops/excess.h"
#include "profile/order.h"
#include "read/slices.h"

#define UNMATCHED_NAME "[other]"

static struct span take_number(struct span *text)
{
	struct span digits = span_head(*text, span_leading(*text, is_digit));

	*text = span_after(*text, digits.size);
	while (span_skip(&digits, SPAN("0")))
		;
	return digits;
}

/* Byte order, except that runs of digits compare as numbers. */
static int compare_naturally(struct span a, struct span b)
{
	while (a.size && b.size) {
		int order = COMPARE((uint8_t)a.data[0], (uint8_t)b.data[0]);

		if (is_digit(a.data[0]) && is_digit(b.data[0])) {
			struct span x = take_number(&a), y = take_number(&b);

			order = x.size != y.size ? COMPARE(x.size, y.size) : span_compare(x, y);
		} else {
			a = span_after(a, 1);
			b = span_after(b, 1);
		}
		if (order)
			return order;
	}
	return COMPARE(a.size, b.size);
}

static int compare_groups(const void *first, const void *second)
{
	const struct group *a = first, *b = second;
	int order = a->start != b->start ? COMPARE(a->start, b->start)
	                                 : compare_naturally(a->name, b->name);

	return order ? order : span_compare(a->name, b->name);
}

static void find_step(struct groups *groups)
{
	bool are_slices = true;

	for (size_t i = 0; are_slices && i < groups->list.count; i++) {
		struct group *group = &groups->list.items[i];

		are_slices = slice_parse(group->name, &group->start);
		groups->step = (int64_t)weight_gcd(groups->step, group->start);
	}
	for (size_t i = 0; !are_slices && i < groups->list.count; i++)
		groups->step = groups->list.items[i].start = 0;
}

/* Sets the group of each stack. Those of one root are mostly together, since they are sorted. */
static bool assign(struct groups *groups, const struct profile *profile, struct pattern *key,
                   uint32_t *owners, size_t *unmatched, struct error *error)
{
	uint32_t root = NO_ID, owner = NO_ID;
	bool matches = true;

	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		if (stack->value < 0)
			return fail_at_stack(profile, stack, error,
			                     "is negative, so groups have no shares to compare");
		if (stack->frames[0] != root) {
			struct span name = profile_name(profile, root = stack->frames[0]);

			if (key && !pattern_test(key, name, &matches, error))
				return false;
			if (key)
				name = matches ? pattern_capture(key, name) : SPAN(UNMATCHED_NAME);
			owner = interner_add(&groups->names, name);
		}
		if (owner == groups->list.count)
			ARRAY_PUSH(groups->list,
			           (struct group){ .name = interner_get(&groups->names, owner),
			                           .function = SPAN("") });
		owners[i] = owner;
		*unmatched += !matches;
		weight_add(&groups->list.items[owner].total, stack->value);
		weight_add(&groups->total, stack->value);
		if (!weight_fits(groups->list.items[owner].total))
			return FAIL(error, "the total of '%s' " SUM_TOO_LARGE,
			            EXCERPT(groups->list.items[owner].name));
	}
	return true;
}

bool groups_init(struct groups *groups, const struct profile *profile,
                 const struct group_options *options, const struct job *job, struct error *error)
{
	uint32_t *owners = ids_new(profile->stacks.count);
	size_t unmatched = 0;
	bool ok;

	*groups = (struct groups){ .follows = options->followed != NULL };
	ok = assign(groups, profile, options->key, owners, &unmatched, error);
	if (ok && unmatched && unmatched == profile->stacks.count)
		ok = FAIL(error, "--key matches no root frame; the first is '%s'",
		          EXCERPT(profile_name(profile, profile->stacks.items[0]->frames[0])));
	else if (ok && unmatched)
		job_warn(job, NO_POSITION,
		         "roots that --key does not match are in " UNMATCHED_NAME);
	if (ok) {
		find_excesses(groups, profile, owners, options);
		find_step(groups);
		ARRAY_SORT(groups->list, compare_groups);
	}
	free(owners);
	return ok;
}
