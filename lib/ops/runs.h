/* The weight of each function in each of several runs, before and after a change. */
#ifndef OPS_RUNS_H
#define OPS_RUNS_H

#include "base/id_map.h"
#include "ops/rank.h"
#include "ops/welch.h"
#include "profile/agreement.h"

#define LEAST_RUNS 3

struct run {
	const char *name;
	double total; /* above zero */
	struct unit unit;
	double factor; /* converts its weights to the unit of all runs */
	double ratio;  /* of its total to the median of its side */
};

/* A call that some run has. Those into one function form a list, and so do those out of one. */
struct call {
	uint32_t caller, callee;
	uint32_t previous_in, previous_out; /* or NO_ID */
};

struct run_function {
	struct observation *last; /* a list, since most functions may be missing from most runs */
	uint32_t run_count, count_before;
	uint32_t last_call_in, last_call_out; /* or NO_ID */
	double peak_share; /* the largest part of any run that it had, from 0 to 1 */
};

/* All zeros is an empty set. */
struct runs {
	ARRAY(struct run) list; /* those before the change come first */
	size_t before_count;
	struct unit unit;
	struct interner names;
	ARRAY(struct run_function) functions; /* by the id of the name */
	ARRAY(struct call) calls;
	struct id_map call_indexes; /* by caller and callee */
	ARRAY(struct run) set_aside;
	struct arena arena;
};

/* Adds the next run, whose total must be above zero. Those before the change come first. */
void runs_add(struct runs *runs, const char *name, bool is_before, const struct ranking *ranking);

/* Adds the calls in the profile of a run that has been added. */
void runs_add_calls(struct runs *runs, const struct profile *profile);

/* Moves the runs that are flagged to `set_aside`. */
void runs_set_aside(struct runs *runs, const bool *goes);

/* Sets the unit of all runs. The agreement must have had each run's own added to it. */
void runs_set_unit(struct runs *runs, const struct agreement *agreement);

/* A value for each of some runs, which are in order. The value of any other run is zero. */
struct series {
	uint32_t *runs;
	double *values;
	size_t count;
};

/* An empty series with room for every run. */
void series_init(struct series *series, const struct runs *runs);
void series_release(struct series *series);

/* Makes `to` the values of `from`, each multiplied by the factor of its run. */
void series_scale(struct series *to, const struct series *from, const double *factors);

/* Adds `factor` times each value to `sums`, which has one for each run. */
void series_add_to(const struct series *series, double factor, double *sums);

/* Makes a series of `values`, which has one for each run. */
void series_set(struct series *series, const struct runs *runs, const double *values);

void runs_get_totals(const struct runs *runs, struct series *totals);

/* Both get the runs that have the function. */
void runs_get_function(const struct runs *runs, uint32_t function, struct series *selves,
                       struct series *totals);

/* Compares the runs before the change with those after it. */
struct difference runs_compare(const struct runs *runs, const struct series *series);

void runs_release(struct runs *runs);

#endif
