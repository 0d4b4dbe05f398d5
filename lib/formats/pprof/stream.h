/* The profiles in one file: gzip members may each hold one, or share one between them. */
#ifndef FORMATS_PPROF_STREAM_H
#define FORMATS_PPROF_STREAM_H

#include "formats/pprof/decode.h"
#include "io/gzip.h"
#include "io/paths.h"

/* All zeros is ready for use. It keeps its memory from one file to the next. */
struct pprof_stream {
	struct buffer stored, unpacked;
	struct span unread; /* of `stored` */
	size_t used;        /* of `unpacked`, by the last profile */
	bool has_more;
	struct gunzip gunzip;
	struct arena arena;
};

/* Reads a file, which then `has_more`. Errors here do not name it. */
MUST_CHECK bool pprof_stream_open(struct pprof_stream *stream, struct path *path,
                                  struct error *error);

/* The next profile, valid until the next call. NULL on failure. */
MUST_CHECK const Wire__Profile *pprof_stream_next(struct pprof_stream *stream, struct error *error);

void pprof_stream_release(struct pprof_stream *stream);

#endif
