/* Turns the stack traces and threads of one chunk into frames of one profile. */
#ifndef FORMATS_JFR_STACKS_H
#define FORMATS_JFR_STACKS_H

#include "formats/jfr/chunk.h"
#include "formats/jfr/jfr.h"

struct jfr_namer {
	const struct jfr_chunk *chunk;
	const struct jfr_options *options;
	struct profile *profile;
	bool has_c_frames;     /* a Native frame is C code, as in async-profiler's files */
	struct id_map methods; /* frames, by the method's key */
	struct id_map sites;   /* frames, by the method's frame and a line */
	struct frames stack;
	struct buffer name;
};

void jfr_namer_init(struct jfr_namer *namer, const struct jfr_chunk *chunk,
                    const struct jfr_options *options, struct profile *profile);

/* Adds a stack trace to the profile. Either place may be none. Returns true if it was truncated. */
bool jfr_add_stack(struct jfr_namer *namer, struct jfr_place trace, struct jfr_place thread,
                   weight value);

void jfr_namer_release(struct jfr_namer *namer);

#endif
