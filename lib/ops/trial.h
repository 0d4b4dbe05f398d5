/* The test that folded-stat gives to each series of weights. */
#ifndef OPS_TRIAL_H
#define OPS_TRIAL_H

#include "ops/runs.h"

/* The chance that noise passes for growth: once for the total, and once for all functions. */
#define FALSE_ALARMS 0.025

/* How the total, or one function, compares. Amounts are means of one run, in the runs' unit. */
struct finding {
	struct span name;
	uint32_t function;
	struct difference difference;
	double margin;      /* the interval is the change plus or minus this */
	double visible;     /* a change of this size would be found four times in five */
	double self_change; /* how much its self weight changed */
	int direction;      /* 1 if it grew enough to count, -1 if it fell enough, else 0 */
	bool is_self;       /* only its self weight was steady enough to show the change */
	bool is_scaled;     /* each run was scaled to the speed of the mean run before the change */
	bool is_new, is_gone;
	bool is_own;       /* the change starts here, not in something that it calls */
	bool is_container; /* other findings say where its change is */
};

struct findings {
	struct finding *items;
	size_t count, capacity;
};

struct trial {
	const struct runs *runs;
	struct difference whole; /* of the totals */
	double least_change;
	double dispersion; /* the variance of a typical function over its mean */
	double tail;       /* the chance of a false alarm that each test of a function gets */
	bool can_scale;    /* `scales` holds the factor that takes the machine out of each run */
	bool has_speed_up; /* the total fell, as recorded or as scaled */
	double *scales;
	struct series selves, totals; /* of the function that was loaded last */
	struct series scratch;
};

/* A change counts if it is at least `least_part` of the mean total before. */
void trial_init(struct trial *trial, const struct runs *runs, double least_part);

/* Learns the machine's speed in each run, and the usual noise, from these functions. */
void trial_calibrate(struct trial *trial, const struct frames *functions);

void trial_release(struct trial *trial);

static inline void trial_load(struct trial *trial, uint32_t function)
{
	runs_get_function(trial->runs, function, &trial->selves, &trial->totals);
}

/* True if an amount is enough to count. */
bool trial_is_large(const struct trial *trial, double amount);

/* Judges a difference as it stands, with this chance of a false alarm. */
struct finding trial_judge(const struct trial *trial, struct difference difference, double tail);

/* Judges weights as recorded, or scaled if that makes them steadier. */
struct finding trial_judge_weights(struct trial *trial, const struct series *values);

#endif
