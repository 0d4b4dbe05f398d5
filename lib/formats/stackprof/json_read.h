/* Reads stackprof's JSON as a stream. */
#ifndef FORMATS_STACKPROF_JSON_READ_H
#define FORMATS_STACKPROF_JSON_READ_H

#include "formats/stackprof/builder.h"
#include "io/input.h"

/* Feeds one document to the builder. On failure, `*line` is where. */
MUST_CHECK bool json_read(struct input *input, struct builder *builder, unsigned threads,
                          uint64_t *line);

#endif
