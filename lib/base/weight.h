/* Exact signed decimals with nine places, so that sums do not depend on their order. */
#ifndef BASE_WEIGHT_H
#define BASE_WEIGHT_H

#include "base/buffer.h"

/* A count of billionths. The lowered alignment lets stacks pack tightly. */
__extension__ typedef __int128 weight __attribute__((aligned(8)));

#define WEIGHT_ONE 1000000000
#define WEIGHT(whole) ((weight)(whole)*WEIGHT_ONE)

/* No sum of input goes past this, so that adding two sums never wraps. */
#define WEIGHT_CEILING ((weight)1 << 125)

/* True in the range of int64, which is what may be read and written. */
static inline bool weight_fits(weight value)
{
	return value >= WEIGHT(INT64_MIN) && value <= WEIGHT(INT64_MAX);
}

static inline weight weight_abs(weight value)
{
	return value < 0 ? -value : value;
}

/* Adds, sticking at the ceiling, where weight_fits() is false. */
static inline void weight_add(weight *sum, weight value)
{
	*sum = UNLIKELY(weight_abs(*sum) >= WEIGHT_CEILING) ? *sum : *sum + value;
}

/* The greatest common divisor. That of 0 and another value is the other's size. */
static inline weight weight_gcd(weight a, weight b)
{
	while (a) {
		weight rest = b % a;

		b = a;
		a = rest;
	}
	return weight_abs(b);
}

static inline double weight_to_double(weight value)
{
	return (double)value / WEIGHT_ONE;
}

/*
 * Reads all of `text` as in "12", "-3", "0.25" or "1e3", rounding halves away from zero at the
 * ninth place. Returns false if it is no number. A huge one gives a value that does not fit.
 */
MUST_CHECK bool weight_parse(struct span text, weight *value);

struct ratio {
	weight numerator, denominator;
};

/* Reads a number likewise, but to 37 places, so that it can be a factor. */
MUST_CHECK bool ratio_parse(struct span text, struct ratio *ratio);

/* Appends the value with no exponent and no trailing zeros. */
void buffer_add_weight(struct buffer *buffer, weight value);

/* The same with commas between thousands, for people to read. */
void buffer_add_grouped(struct buffer *buffer, weight value);

enum rounding { ROUND_TOWARD_ZERO, ROUND_NEAREST, ROUND_AWAY };

/* value * numerator / denominator, exact but for the last rounding, and at most the ceiling. */
weight weight_scale(weight value, weight numerator, weight denominator, enum rounding rounding);

/* `part` as a percentage of `whole`; 0 if that is 0. */
weight weight_percent(weight part, weight whole);

/* The same, for printing. */
static inline double percent_of(weight part, weight whole)
{
	return weight_to_double(weight_percent(part, whole));
}

#endif
