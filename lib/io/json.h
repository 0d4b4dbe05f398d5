/* Reads a JSON document as a stream, for a reader as io/json_paths.h describes it. */
#ifndef IO_JSON_H
#define IO_JSON_H

#include "io/input.h"
#include "io/json_paths.h"

/*
 * Reads one document, after an optional byte order mark. Blank input gives no values. The reader is
 * called in order and by one thread at a time, though long arrays are parsed on `threads` threads.
 * On failure, `*line` is where.
 */
MUST_CHECK bool json_read(struct input *input, const struct json_reader *reader, unsigned threads,
                          uint64_t *line);

#endif
