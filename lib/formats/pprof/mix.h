/* Merges groups of profiles so that each group has a given share of the result. */
#ifndef FORMATS_PPROF_MIX_H
#define FORMATS_PPROF_MIX_H

#include "base/string_list.h"
#include "formats/pprof/model.h"
#include "read/job.h"

struct mix_part {
	const char *name;
	struct job job;
	weight share; /* above 0, and relative to the others */
};

/*
 * Merges into an empty `pprof` as pprof_merge() does. In each column, each part is multiplied by a
 * whole number, so that its absolute values come within 0.1% of its share. Fails if a part has no
 * weight.
 */
MUST_CHECK bool pprof_mix(const struct mix_part *parts, size_t count,
                          const struct string_list *types, struct pprof *pprof,
                          struct error *error);

#endif
