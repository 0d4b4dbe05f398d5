/* The text that `perf script` prints. */
#ifndef FORMATS_PERF_PERF_H
#define FORMATS_PERF_PERF_H

#include "read/parser.h"

struct perf_options {
	bool samples; /* count 1 for each sample, whatever its period */
	bool pid, tid, no_comm;
	bool kernel, jit; /* mark such frames with _[k] and _[j] */
};

/* Its options are a `struct perf_options`. It has events: read it with read_one_event(). */
extern const struct text_format perf_format;

#endif
