/* Merges pprof profiles as google/pprof's profile.Merge does, and converts units besides. */
#ifndef PPROF_MERGE_H
#define PPROF_MERGE_H

#include "base/string_list.h"
#include "format/job.h"
#include "pprof/model.h"

/* Merges the job's files into an empty `pprof`. If `types` names any, only those are kept. */
MUST_CHECK bool pprof_merge(const struct job *job, const struct string_list *types,
                            struct pprof *pprof, struct error *error);

#endif
