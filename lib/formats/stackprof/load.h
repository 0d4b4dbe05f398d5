/* Reads a dump in either of its forms. */
#ifndef FORMATS_STACKPROF_LOAD_H
#define FORMATS_STACKPROF_LOAD_H

#include "formats/stackprof/builder.h"
#include "io/input.h"

/* Fills an empty dump. Errors name neither the file nor `*line`, which is 0 if there is none. */
MUST_CHECK bool dump_load(struct dump *dump, struct input *input, struct dump_wants wants,
                          unsigned threads, uint64_t *line, struct error *error);

#endif
