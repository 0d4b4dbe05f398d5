/* Packs a pprof message, with dense ids and nothing that no sample refers to. */
#ifndef PPROF_ENCODE_H
#define PPROF_ENCODE_H

#include "pprof/model.h"

/* Appends the message. Samples whose values are all zero are left out. Fails past 2 GiB. */
MUST_CHECK bool pprof_encode(const struct pprof *pprof, unsigned threads, struct buffer *message,
                             struct error *error);

#endif
