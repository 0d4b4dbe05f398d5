/* Writes a dump as stackprof's JSON. */
#ifndef STACKPROF_JSON_WRITE_H
#define STACKPROF_JSON_WRITE_H

#include "io/output.h"
#include "stackprof/dump.h"

/* Each frame's `samples`, `total_samples` and `edges` are counted anew from the runs. */
void json_write(const struct dump *dump, struct output *output);

#endif
