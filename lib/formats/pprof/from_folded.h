/* Projects stacks of names onto the pprof model. */
#ifndef FORMATS_PPROF_FROM_FOLDED_H
#define FORMATS_PPROF_FROM_FOLDED_H

#include "formats/pprof/model.h"
#include "formats/pprof/signatures.h"
#include "profile/profile.h"

struct key_value {
	struct span key, value;
};

struct export_options {
	ARRAY(struct key_value) labels; /* for every sample */
	struct signatures signatures;
	/* Multiplies the weights, which are then rounded. If it is all zeros, they must be whole.
	 */
	struct ratio scale;
	bool stores_lines; /* a position in a name becomes a file and a line */
};

/* The index of `text`, made valid UTF-8 as protobuf demands. */
uint32_t pprof_add_text(struct pprof *pprof, struct span text);

/* The `name` and `system_name` of a frame's function, as `function` and `module`. */
struct frame pprof_split_frame(struct span name);

/* Adds the stacks of a sorted profile to `pprof`, which must have one type. */
MUST_CHECK bool pprof_from_folded(struct pprof *pprof, const struct profile *profile,
                                  const struct export_options *options, struct error *error);

#endif
