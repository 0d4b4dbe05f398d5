/*
 * Pyroscope's tree: nodes in preorder under one root, each `uvarint(length) name uvarint(self)
 * uvarint(children)`.
 */
#ifndef FORMATS_PYROSCOPE_PYROSCOPE_H
#define FORMATS_PYROSCOPE_PYROSCOPE_H

#include "formats/table.h"
#include "io/output.h"
#include "profile/profile.h"

/* Fails if the sorted profile has a negative or fractional weight, which the format cannot hold. */
MUST_CHECK bool pyroscope_check(const struct profile *profile, struct error *error);

/* Writes a sorted profile that has passed that check. */
void pyroscope_write(const struct profile *profile, struct output *output);

#endif
