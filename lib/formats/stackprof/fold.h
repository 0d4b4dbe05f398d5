/* Turns dumps into stacks of names. */
#ifndef FORMATS_STACKPROF_FOLD_H
#define FORMATS_STACKPROF_FOLD_H

#include "formats/stackprof/clean.h"
#include "profile/profile.h"
#include "read/job.h"

struct fold_options {
	struct clean_rules rules;
	bool by_time; /* weigh in microseconds, not samples */
	bool lines;
};

/* Cleans the job's dumps and adds them to `profile`, leaving it unsorted. */
MUST_CHECK bool stackprof_fold(const struct job *job, const struct fold_options *options,
                               struct profile *profile, struct error *error);

#endif
