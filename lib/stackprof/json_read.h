/* Reads stackprof's JSON as a stream. */
#ifndef STACKPROF_JSON_READ_H
#define STACKPROF_JSON_READ_H

#include "io/input.h"
#include "stackprof/builder.h"

/* Feeds one document to the builder. On failure, `*line` is where. */
MUST_CHECK bool json_read(struct input *input, struct builder *builder, unsigned threads,
                          uint64_t *line);

#endif
