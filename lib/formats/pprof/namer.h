/* Gives the lines of one pprof profile their frames. A long name is built only once. */
#ifndef FORMATS_PPROF_NAMER_H
#define FORMATS_PPROF_NAMER_H

#include "formats/pprof/decode.h"
#include "profile/profile.h"

struct namer {
	const Wire__Profile *wire;
	struct profile *profile;
	bool adds_lines, found_lines;
	uint32_t *plain;           /* for each string, the frame of just that name, or NO_ID */
	struct interner recipes;   /* what the long names were made from */
	struct frames long_frames; /* for each of those */
	struct buffer name;
};

/* Frames are added to `profile`. With `adds_lines`, they end in their file and line. */
void namer_init(struct namer *namer, const Wire__Profile *wire, struct profile *profile,
                bool adds_lines);
void namer_release(struct namer *namer);

/* Appends the location's frames, outermost first. There is always at least one. */
void namer_add_frames(struct namer *namer, const Wire__Location *location, struct frames *frames);

#endif
