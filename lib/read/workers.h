/* The driver's threads. Each takes a file, and helps with another's when no file is left. */
#ifndef READ_WORKERS_H
#define READ_WORKERS_H

#include "read/reader.h"

/* The second pass leaves streams out, and lets no files share a series. */
enum pass { READ_FIRST, READ_AGAIN };

/* Adds the job's files to `profile` by series, and what they held to `contents`. */
MUST_CHECK bool workers_read(const struct job *job, const struct read_plan *plan, enum pass pass,
                             struct contents *contents, struct profile *profile,
                             struct error *error);

#endif
