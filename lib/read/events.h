/* Samples of different events are added only if the user names both. This chooses among them. */
#ifndef READ_EVENTS_H
#define READ_EVENTS_H

#include "read/reader.h"

/*
 * Sets `is_chosen` in each use of a sorted ledger, and leaves notes about what is left out. Each
 * wanted name finds its best match in each file. Without names, the first event of the input is
 * taken.
 */
MUST_CHECK bool events_choose(struct ledger *ledger, const struct read_plan *plan,
                              struct error *error);

#endif
