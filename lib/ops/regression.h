/* Decides from several runs a side whether a program got slower, and which functions changed. */
#ifndef OPS_REGRESSION_H
#define OPS_REGRESSION_H

#include "ops/trial.h"

struct verdict {
	bool is_regression;
	struct finding total;
	struct findings changes; /* growth first, and the most specific first */
	size_t moved;            /* functions that grew only because work moved to them */
	double least_change;     /* the amount below which no change counts */
	double visible;          /* the median over the functions that were tested */
};

/*
 * Compares the runs, of which each side must have LEAST_RUNS. A change counts if it is at least
 * `least_part` of the mean total before. Names are borrowed from the runs.
 */
void verdict_init(struct verdict *verdict, const struct runs *runs, double least_part);

void verdict_release(struct verdict *verdict);

#endif
