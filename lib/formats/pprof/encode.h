/* Packs a pprof message, with dense ids and nothing that no sample refers to. */
#ifndef FORMATS_PPROF_ENCODE_H
#define FORMATS_PPROF_ENCODE_H

#include "formats/pprof/model.h"

struct pprof_message {
	struct buffer bytes;
	size_t samples_end; /* after which come the tables: locations, functions and strings */
};

/* Fills an empty message. Samples whose values are all zero are left out. Fails past 2 GiB. */
MUST_CHECK bool pprof_encode(const struct pprof *pprof, unsigned threads,
                             struct pprof_message *message, struct error *error);

#endif
