/* Turns dumps into stacks of names. */
#ifndef STACKPROF_FOLD_H
#define STACKPROF_FOLD_H

#include "format/job.h"
#include "profile/profile.h"
#include "stackprof/clean.h"

struct fold_options {
	struct clean_rules rules;
	bool by_time; /* weigh in microseconds, not samples */
	bool lines;
};

/* Cleans the job's dumps and adds them to `profile`, leaving it unsorted. */
MUST_CHECK bool stackprof_fold(const struct job *job, const struct fold_options *options,
                               struct profile *profile, struct error *error);

#endif
