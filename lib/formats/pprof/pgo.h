/* Reduces profiles to what Go's compiler reads from them for profile-guided optimization. */
#ifndef FORMATS_PPROF_PGO_H
#define FORMATS_PPROF_PGO_H

#include "formats/pprof/model.h"
#include "read/job.h"

/* How many locations of a sample Go reads, from the leaf. */
#define PGO_LOCATIONS 2

/* The comment that marks a profile as reduced. */
#define PGO_COMMENT SPAN("Trimmed by pprof-trim --pgo: each stack has only its last two locations.")

/*
 * Merges the job's files, so reduced, into an empty `pprof`. It has the sample type called `type`,
 * or if that is NULL the one that Go would take. Fails where Go would.
 */
MUST_CHECK bool pprof_trim_for_pgo(const struct job *job, const char *type, struct pprof *pprof,
                                   struct error *error);

#endif
