/* Writes a dump as stackprof's JSON. */
#ifndef FORMATS_STACKPROF_JSON_WRITE_H
#define FORMATS_STACKPROF_JSON_WRITE_H

#include "formats/stackprof/dump.h"
#include "io/output.h"

/* Each frame's `samples`, `total_samples` and `edges` are counted anew from the runs. */
void json_write(const struct dump *dump, struct output *output);

#endif
