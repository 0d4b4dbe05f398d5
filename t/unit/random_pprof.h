/* What the properties of pprof and of trimming share. The buffers last for one round. */
#ifndef T_RANDOM_PPROF_H
#define T_RANDOM_PPROF_H

#include "formats/pprof/model.h"

/* Packs the model, and releases it. */
struct buffer *encoded(struct pprof *pprof);

/*
 * A message with the types `first` and `last`. It has inlining, labels, mappings and nameless
 * locations, and sometimes negative values or drop_frames.
 */
struct buffer *random_pprof(void);

#endif
