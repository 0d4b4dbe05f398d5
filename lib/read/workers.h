/* The driver's threads. Each takes a file, and helps with another's when no file is left. */
#ifndef READ_WORKERS_H
#define READ_WORKERS_H

#include "read/reader.h"

/* Adds the job's files from `first` to `end` to `profile` by series, and their uses to `ledger`. */
MUST_CHECK bool workers_read(const struct job *job, size_t first, size_t end,
                             const struct read_plan *plan, struct ledger *ledger,
                             struct profile *profile, struct error *error);

#endif
