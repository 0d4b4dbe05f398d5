/* Merges pprof profiles as google/pprof's profile.Merge does, and converts units besides. */
#ifndef FORMATS_PPROF_MERGE_H
#define FORMATS_PPROF_MERGE_H

#include "base/string_list.h"
#include "formats/pprof/model.h"
#include "read/job.h"

/* Merges the job's files into an empty `pprof`. If `types` names any, only those are kept. */
MUST_CHECK bool pprof_merge(const struct job *job, const struct string_list *types,
                            struct pprof *pprof, struct error *error);

#endif
