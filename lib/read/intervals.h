/* Samples that last, such as the spans of a trace. They are cut at the edges of ranges and slices.
 */
#ifndef READ_INTERVALS_H
#define READ_INTERVALS_H

#include "read/sink.h"

/* Adds the time from `sample.time` up to `end`. Each nanosecond weighs `sample.value`. */
void sink_add_interval(struct sink *sink, struct sample sample, int64_t end);

#endif
