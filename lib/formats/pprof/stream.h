/* The profiles in one file. Compressed members may each hold one, or share one between them. */
#ifndef FORMATS_PPROF_STREAM_H
#define FORMATS_PPROF_STREAM_H

#include "formats/pprof/decode.h"
#include "io/input.h"

/* All zeros is ready for use. It keeps its memory from one file to the next. */
struct pprof_stream {
	struct input *input;
	struct buffer bytes; /* read, and not yet part of a profile that was given out */
	uint64_t offset;     /* of those, in the input */
	bool at_end;
	struct arena arena;
};

/* Starts on an input, which the caller keeps open. */
void pprof_stream_start(struct pprof_stream *stream, struct input *input);

static inline bool pprof_stream_has_more(const struct pprof_stream *stream)
{
	return stream->bytes.size || !stream->at_end;
}

/* The next profile, valid until the next call. Returns NULL on failure, without naming the file. */
MUST_CHECK Wire__Profile *pprof_stream_next(struct pprof_stream *stream, struct error *error);

void pprof_stream_release(struct pprof_stream *stream);

#endif
