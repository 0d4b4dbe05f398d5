/* The three forms that a recording comes in: a file, a pipe, and a directory of files. */
#ifndef FORMATS_PERF_DATA_CONTAINER_H
#define FORMATS_PERF_DATA_CONTAINER_H

#include "formats/perf/data/metadata.h"
#include "formats/perf/data/stream.h"
#include "io/paths.h"

/* All zeros is a container that is not open. */
struct container {
	ARRAY(struct origin) origins; /* where the records are */
	int64_t time;                 /* when it was written, in nanoseconds since 1970; or 0 */
	bool is_unfinished;           /* perf was killed before it could complete the header */

	bool has_copy;
	int copy; /* the descriptor of a copy of a file that came compressed or through a pipe */
	struct arena paths;
};

/* Reads all but the records. `input` is open at `path`, has not been read, and is borrowed. */
MUST_CHECK bool container_open(struct container *container, const struct path *path,
                               struct input *input, struct metadata *metadata, struct error *error);

void container_release(struct container *container);

#endif
