/* Applies a profile's `drop_frames` and `keep_frames`, as pprof does before each of its reports. */
#ifndef FORMATS_PPROF_PRUNE_H
#define FORMATS_PPROF_PRUNE_H

#include "formats/pprof/decode.h"
#include "read/job.h"

/*
 * Cuts each stack above the first function that is to be dropped, and clears both patterns. An
 * invalid pattern cuts nothing and leaves a note at `position`. Fails if matching does.
 */
MUST_CHECK bool wire_prune(Wire__Profile *wire, const struct job *job, struct position position,
                           struct error *error);

#endif
