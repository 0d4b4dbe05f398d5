/* An order of samples in which neighbours share their callers, so that the file compresses well. */
#ifndef FORMATS_PPROF_SAMPLE_ORDER_H
#define FORMATS_PPROF_SAMPLE_ORDER_H

#include "formats/pprof/model.h"

/* Fills `order` for the encoder. No sample may be added afterward. */
void pprof_order_samples(struct pprof *pprof, unsigned threads);

#endif
