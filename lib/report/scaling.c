#include "report/scaling.h"

/* A change of less than one part in this many is only the rounding of a scaled profile. */
#define ROUNDING_NOISE 1000000

weight weight_for_people(weight value)
{
	weight step = WEIGHT_ONE;

	while (step > 1 && weight_abs(value) < 1000 * step)
		step /= 10;
	return weight_scale(value, 1, step, ROUND_NEAREST) * step;
}

weight change_without_noise(weight before, weight now)
{
	bool is_scaled = now % WEIGHT_ONE || before % WEIGHT_ONE;

	return is_scaled && weight_abs(now - before) < weight_abs(now) / ROUNDING_NOISE
	               ? 0
	               : now - before;
}

/* folded-diff --normalize leaves equal totals, and unless its factor is round, fractions. */
const char *scaling_note(const struct profile *profile)
{
	weight before = 0, now = 0;
	bool had_fractions = false, has_fractions = false;

	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		weight_add(&before, stack->before);
		weight_add(&now, stack->value);
	}
	if (!now || change_without_noise(before, now))
		return "";
	for (size_t i = 0; i < profile->stacks.count && !has_fractions; i++) {
		had_fractions |= profile->stacks.items[i]->before % WEIGHT_ONE != 0;
		has_fractions |= profile->stacks.items[i]->value % WEIGHT_ONE != 0;
	}
	return had_fractions && !has_fractions ? " (scaled to match)"
	                                       : " (perhaps scaled to match)";
}
