/* Says what pprof profiles hold, for a user who has to choose from it. */
#ifndef FORMATS_PPROF_LISTING_H
#define FORMATS_PPROF_LISTING_H

#include "io/output.h"
#include "read/job.h"

/* Appends a line for each distinct sample type of the job's files, marking the default. */
MUST_CHECK bool pprof_list_types(const struct job *job, struct buffer *out, struct error *error);

/*
 * Writes lines of `KEY=VALUE WEIGHT`, separated by a tab, by key and then heaviest first. The
 * profile is sorted, and was read with `labels.lists`.
 */
void pprof_list_labels(const struct profile *profile, struct output *output);

#endif
