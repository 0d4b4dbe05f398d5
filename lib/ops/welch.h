/* Welch's t-test, which compares the means of two samples whose spreads may differ. */
#ifndef OPS_WELCH_H
#define OPS_WELCH_H

#include <stddef.h>

/* The chance that Student's t with this many degrees of freedom is above `t`. */
double student_tail(double t, double freedom);

/* The t that has `tail` above it. The tail must be above 0 and at most one half. */
double student_quantile(double tail, double freedom);

struct summary {
	double mean;
	double deviation; /* the sample standard deviation */
	size_t count;
};

/* Of `count` values, at least two, of which all but the `given` ones are zero. */
struct summary summarize(const double *values, size_t given, size_t count);

struct difference {
	struct summary before, after;
	double change;  /* of the mean */
	double error;   /* the standard error of the change */
	double freedom; /* by Welch and Satterthwaite's formula */
};

struct difference welch_compare(struct summary before, struct summary after);

/* Half the width of the interval round the change that leaves `tail` on each side. */
double welch_margin(const struct difference *difference, double tail);

/* 1 if that interval is all above zero, -1 if it is all below, and otherwise 0. */
int welch_direction(const struct difference *difference, double tail);

#endif
