/* The names that perf's frames and commands get in folded text. */
#ifndef FORMATS_PERF_NAME_H
#define FORMATS_PERF_NAME_H

#include "formats/perf/line.h"
#include "formats/perf/perf.h"

/* Both replace the contents of `name`. */
void perf_name_frame(struct buffer *name, const struct perf_frame *frame,
                     const struct perf_options *options);
void perf_name_root(struct buffer *name, const struct perf_header *header,
                    const struct perf_options *options);

/* Returns false for an inlined function, and where libraries were not printed. */
bool perf_has_library(const struct perf_frame *frame);

#endif
