/* What the driver decides once every file has been read: the events, the unit and the columns. */
#ifndef READ_CHOICE_H
#define READ_CHOICE_H

#include "read/reader.h"

/* Sets `is_chosen` and `factor` in each entry of the sorted contents, and fills `agreement`. */
MUST_CHECK bool choose_events(struct contents *contents, const struct read_plan *plan,
                              struct agreement *agreement, struct error *error);

/* Tells the user of the events that were left out. */
void note_other_events(const struct contents *contents, const struct read_plan *plan);

/* Fails if the chosen events have samples, but --during or --only-thread kept none. */
MUST_CHECK bool check_kept(const struct contents *contents, const struct sample_options *options,
                           struct error *error);

/* Sets `*is_diff` if every file has two columns. Fails if only some say so. */
MUST_CHECK bool choose_columns(const struct contents *contents, bool *is_diff, struct error *error);

#endif
