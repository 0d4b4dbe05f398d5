/* The weight of each function in each of several runs, before and after a change. */
#ifndef OPS_RUNS_H
#define OPS_RUNS_H

#include "ops/rank.h"
#include "profile/agreement.h"

struct run {
	double total; /* above zero */
	struct unit unit;
	double factor; /* converts its weights to the unit of all runs */
};

struct run_function {
	struct observation *last; /* a list, since most functions may be missing from most runs */
	double peak_share;        /* the largest part of any run that it had, from 0 to 1 */
};

/* All zeros is an empty set. */
struct runs {
	ARRAY(struct run) list; /* those before the change come first */
	size_t before_count;
	struct unit unit;
	struct interner names;
	ARRAY(struct run_function) functions; /* by the id of the name */
	struct arena arena;
};

/* Adds the next run. Its total must be above zero. */
void runs_add(struct runs *runs, const struct ranking *ranking);

/* Sets the unit of all runs. The agreement must have had each run's own added to it. */
void runs_set_unit(struct runs *runs, const struct agreement *agreement);

/* Each fills arrays that have one value for each run. */
void runs_get_totals(const struct runs *runs, double *totals);
void runs_get_function(const struct runs *runs, uint32_t function, double *selves, double *totals);

void runs_release(struct runs *runs);

#endif
