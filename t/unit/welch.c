/* Student's distribution and Welch's test give the published values. */
#include "ops/welch.h"

#include <math.h>

#include "check.h"

static bool is_near(double got, double wanted, double tolerance)
{
	return fabs(got - wanted) <= tolerance;
}

/* Critical values, to the three places of the usual printed table. */
static void check_table(void)
{
	static const struct {
		double tail, freedom, t;
	} table[] = {
		{ 0.025, 1, 12.706 },   { 0.025, 2, 4.303 },  { 0.025, 4, 2.776 },
		{ 0.025, 10, 2.228 },   { 0.025, 30, 2.042 }, { 0.05, 5, 2.015 },
		{ 0.005, 20, 2.845 },   { 0.001, 3, 10.215 }, { 0.0005, 1, 636.619 },
		{ 0.0005, 120, 3.373 }, { 0.1, 60, 1.296 },   { 0.025, 1e6, 1.960 },
	};

	for (size_t i = 0; i < LENGTH(table); i++) {
		double tail = table[i].tail, freedom = table[i].freedom;

		CHECK(is_near(student_quantile(tail, freedom), table[i].t, 0.0005));
		CHECK(is_near(student_tail(table[i].t, freedom), tail, tail / 500));
	}
}
PROPERTY("student-table", check_table, 1)

/* With one or two degrees of freedom the tail has a closed form. */
static void check_closed_forms(void)
{
	double t = ((double)random_below(2001) - 1000) / (double)(1 + random_below(500));

	CHECK(is_near(student_tail(t, 1), 0.5 - atan(t) / acos(-1), 1e-12));
	CHECK(is_near(student_tail(t, 2), 0.5 - t / (2 * sqrt(2 + t * t)), 1e-12));
}
PROPERTY("student-closed-forms", check_closed_forms, 500)

/* The expected values are those of SciPy's ttest_ind(equal_var=False). */
static void check_welch(void)
{
	static const double values[] = {
		27.5, 21.0, 19.0, 23.6, 17.0, 17.9, 16.9, 20.1, 21.9, 22.6,
		23.1, 19.6, 19.0, 21.7, 21.4, 27.1, 22.0, 20.8, 23.4, 23.4,
		23.5, 25.8, 22.0, 24.8, 20.2, 21.9, 22.1, 22.9, 20.5, 24.4,
	};
	struct difference difference =
		welch_compare(summarize(values, 15, 15), summarize(values + 15, 15, 15));

	CHECK(is_near(difference.change / difference.error, 2.455356, 1e-6));
	CHECK(is_near(difference.freedom, 24.988529, 1e-6));
	CHECK(is_near(difference.change - welch_margin(&difference, 0.025), 0.3492, 1e-4));
	CHECK(welch_direction(&difference, 0.0107) == 1);
	CHECK(welch_direction(&difference, 0.0106) == 0);
}
PROPERTY("welch-example", check_welch, 1)
