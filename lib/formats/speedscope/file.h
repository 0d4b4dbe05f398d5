/* A speedscope file as it stands. Its frames, and the name of its exporter, may come last. */
#ifndef FORMATS_SPEEDSCOPE_FILE_H
#define FORMATS_SPEEDSCOPE_FILE_H

#include "io/input.h"
#include "profile/profile.h"

/* Names are ids among the file's `texts`, of which the first is empty. */
struct speedscope_frame {
	uint32_t name, file;
	int64_t line;
};

/* Marks the frame of an event that closes it. */
#define SPEEDSCOPE_CLOSE (UINT32_C(1) << 31)

struct speedscope_profile {
	uint32_t name, type, unit;
	weight start;
	struct frames items; /* for each sample an id among `stacks`, or for each event its frame */
	ARRAY(weight) numbers; /* the weights of the samples, or when the events happened */
};

/* All zeros is an empty one. */
struct speedscope_file {
	struct interner texts;
	struct interner stacks; /* arrays of the indexes of frames, root first */
	ARRAY(struct speedscope_frame) frames;
	ARRAY(struct speedscope_profile) profiles;
	uint32_t exporter;
};

/* On failure, `*line` is where. */
MUST_CHECK bool speedscope_parse(struct speedscope_file *file, struct input *input,
                                 unsigned threads, uint64_t *line, struct error *error);

void speedscope_release(struct speedscope_file *file);

#endif
