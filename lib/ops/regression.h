/* Decides from several runs a side whether a program got slower, and which functions changed. */
#ifndef OPS_REGRESSION_H
#define OPS_REGRESSION_H

#include "ops/runs.h"
#include "ops/welch.h"

#define LEAST_RUNS 3

/* How the total, or one function, compares. Amounts are means of one run, in the runs' unit. */
struct finding {
	struct span name;
	struct difference difference;
	double margin;      /* the interval is the change plus or minus this */
	double visible;     /* a change of this size would be found four times in five */
	double self_change; /* how much its self weight changed */
	int direction;      /* 1 if it grew enough to count, -1 if it fell enough, else 0 */
	bool is_self;       /* only its self weight was steady enough to show the change */
	bool is_scaled;     /* each run was scaled to the speed of the mean run before the change */
	bool is_new, is_gone;
	bool is_own; /* the change starts here, not in something that it calls */
};

struct verdict {
	bool is_regression;
	struct finding total;
	ARRAY(struct finding) changes; /* growth first, and the most specific first */
	double least_change;           /* the amount below which no change counts */
	double visible;                /* the median over the functions that were tested */
};

/*
 * Compares the runs, of which each side must have LEAST_RUNS. A change counts if it is at least
 * `least_part` of the mean total before. Names are borrowed from the runs.
 */
void verdict_init(struct verdict *verdict, const struct runs *runs, double least_part);

void verdict_release(struct verdict *verdict);

#endif
