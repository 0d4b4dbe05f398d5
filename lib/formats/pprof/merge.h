/* Merges pprof profiles as google/pprof's profile.Merge does, and converts units besides. */
#ifndef FORMATS_PPROF_MERGE_H
#define FORMATS_PPROF_MERGE_H

#include "base/string_list.h"
#include "formats/pprof/model.h"
#include "formats/pprof/reader.h"

/* Merges the job's files into an empty `pprof`. If `types` names any, only those are kept. */
MUST_CHECK bool pprof_merge(const struct job *job, const struct string_list *types,
                            struct pprof *pprof, struct error *error);

/* The steps of that, for a caller that does more with each profile. `types` may be NULL. */
struct merger *merger_new(struct pprof *pprof, const struct string_list *types);

/* Its context is the merger. */
MUST_CHECK pprof_consumer merger_add;

/* The id that a location of the last profile got; 0 if no sample with weight uses it. */
uint32_t merger_location(const struct merger *merger, uint64_t id);

/* Completes the result, and frees the merger. */
void merger_finish(struct merger *merger);

#endif
