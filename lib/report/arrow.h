/* The call tree of a sorted profile as Parca's flame graph record, in an Arrow IPC file. */
#ifndef REPORT_ARROW_H
#define REPORT_ARROW_H

#include "io/output.h"
#include "profile/profile.h"

/* Fails if the profile has a fraction, or is too large for the record's integers. */
MUST_CHECK bool arrow_check(const struct profile *profile, struct error *error);

/* Writes the rows of tree_visit_rows() for a profile that has passed. A comparison gets `diff`. */
void arrow_write(const struct profile *profile, struct output *output);

#endif
