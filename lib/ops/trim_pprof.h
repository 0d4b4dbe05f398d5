/* Trims pprof profiles by the rules for folded ones, and loses nothing of what stays. */
#ifndef OPS_TRIM_PPROF_H
#define OPS_TRIM_PPROF_H

#include "formats/pprof/model.h"
#include "ops/trim.h"
#include "read/job.h"

/*
 * Merges the job's files into an empty `pprof`, and trims that. The rules see the stacks that
 * pprof2folded would print for the sample type called `type`, or for the default if that is NULL.
 */
MUST_CHECK bool pprof_trim(const struct job *job, const char *type, const struct trim_rules *rules,
                           struct pprof *pprof, struct trim_summary *summary, struct error *error);

#endif
