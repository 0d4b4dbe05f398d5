/* Reads pprof inputs one at a time, decoding the next ones meanwhile. */
#ifndef FORMATS_PPROF_READER_H
#define FORMATS_PPROF_READER_H

#include "formats/pprof/decode.h"
#include "read/job.h"

/*
 * Uses a profile, which is valid during the call. Its errors need not name the input. They end the
 * job even if it is lenient: a good file that does not fit the others is no file to skip.
 */
typedef bool pprof_consumer(void *context, const Wire__Profile *wire, struct position position,
                            struct error *error);

/* Passes each profile that has sample types to `consume`, in order and never two at once. */
MUST_CHECK bool pprof_read(const struct job *job, pprof_consumer *consume, void *context,
                           struct error *error);

#endif
