/* Reduces the files of a job to shares. */
#ifndef OPS_SHARES_READ_H
#define OPS_SHARES_READ_H

#include "ops/shares.h"

/*
 * Reads the job's files, of any format, as one profile called `name`. It is an error if that leaves
 * nothing to compare.
 */
MUST_CHECK bool shares_read(struct shares *shares, const char *name, const struct job *job,
                            const struct share_options *options, struct error *error);

#endif
