#include "ops/welch.h"

#include <math.h>

#include "base/compiler.h"

#define PRECISION 1e-13
#define MOST_TERMS 10000
#define NEARLY_ZERO 1e-300

static double away_from_zero(double value)
{
	return fabs(value) < NEARLY_ZERO ? NEARLY_ZERO : value;
}

/*
 * The regularized incomplete beta function I_x(a, b), from its continued fraction by Lentz's
 * method. It converges quickly for x below (a + 1) / (a + b + 2).
 */
static double incomplete_beta(double x, double a, double b)
{
	double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / a;
	double fraction = 1, c = 1, d = 0;

	for (int i = 1; i < MOST_TERMS; i++) {
		double m = floor(i / 2.0);
		double term = x * (i % 2 ? -(a + m) * (a + b + m) : m * (b - m)) /
		              ((a + i - 1) * (a + i));

		d = 1 / away_from_zero(1 + term * d);
		c = away_from_zero(1 + term / c);
		fraction *= c * d;
		if (fabs(c * d - 1) < PRECISION)
			break;
	}
	return front / fraction;
}

double student_tail(double t, double freedom)
{
	double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t);
	double both_tails = x < (a + 1) / (a + b + 2)
	                            ? incomplete_beta(x, a, b)
	                            : 1 - incomplete_beta(t * t / (freedom + t * t), b, a);

	return t < 0 ? 1 - both_tails / 2 : both_tails / 2;
}

double student_quantile(double tail, double freedom)
{
	double low = 0, high = 1;

	while (student_tail(high, freedom) > tail)
		high *= 2;
	while (high - low > 1e-9 * MAX(high, 1)) {
		double middle = (low + high) / 2;

		*(student_tail(middle, freedom) > tail ? &low : &high) = middle;
	}
	return (low + high) / 2;
}

/* Sums are taken from one of the values, so that equal ones have exactly no spread. */
struct summary summarize(const double *values, size_t given, size_t count)
{
	double base = given == count ? values[0] : 0, offset = 0, squares, mean;

	for (size_t i = 0; i < given; i++)
		offset += values[i] - base;
	mean = base + offset / (double)count;
	squares = (double)(count - given) * mean * mean;
	for (size_t i = 0; i < given; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	return (struct summary){ mean, sqrt(squares / (double)(count - 1)), count };
}

struct difference welch_compare(struct summary before, struct summary after)
{
	double a_count = (double)before.count, b_count = (double)after.count;
	double a_variance = before.deviation * before.deviation / a_count;
	double variance = a_variance + after.deviation * after.deviation / b_count;
	double a_part = variance > 0 ? a_variance / variance : 0.5, b_part = 1 - a_part;
	double pooled = ((a_count - 1) * before.deviation * before.deviation +
	                 (b_count - 1) * after.deviation * after.deviation) /
	                (a_count + b_count - 2) * (1 / a_count + 1 / b_count);

	/* A few values often agree by luck, so the smaller side is never believed to be the
	 * steadier. */
	if (before.count != after.count && pooled > variance)
		return (struct difference){ before, after, after.mean - before.mean, sqrt(pooled),
			                    a_count + b_count - 2 };
	return (struct difference){
		.before = before,
		.after = after,
		.change = after.mean - before.mean,
		.error = sqrt(variance),
		.freedom = 1 / (a_part * a_part / (a_count - 1) + b_part * b_part / (b_count - 1)),
	};
}

double welch_margin(const struct difference *difference, double tail)
{
	return difference->error * student_quantile(tail, difference->freedom);
}

int welch_direction(const struct difference *difference, double tail)
{
	double size = fabs(difference->change);

	/* A change this small comes from rounding. */
	if (size <= PRECISION * fabs(difference->before.mean))
		return 0;
	if (difference->error > 0 &&
	    student_tail(size / difference->error, difference->freedom) >= tail)
		return 0;
	return difference->change > 0 ? 1 : -1;
}
