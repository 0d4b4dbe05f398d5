/* Reads a dump, as JSON or as Marshal. Both give the same values, so their meaning is written once.
 */
#ifndef FORMATS_STACKPROF_LOAD_H
#define FORMATS_STACKPROF_LOAD_H

#include "formats/stackprof/dump.h"
#include "io/input.h"

/* Parts that cost time to keep. */
struct dump_wants {
	bool lines;
	bool members; /* all that is only carried over */
};

/* Fills an empty dump. Blank input gives one with no samples. On failure, `*line` may be where. */
MUST_CHECK bool dump_load(struct dump *dump, struct input *input, struct dump_wants wants,
                          unsigned threads, uint64_t *line, struct error *error);

#endif
