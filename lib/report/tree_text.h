/* The call tree as indented text, cut down to what a person can read. */
#ifndef REPORT_TREE_TEXT_H
#define REPORT_TREE_TEXT_H

#include "profile/profile.h"
#include "report/table.h"

/*
 * Writes the heaviest calls of a sorted profile that fit in the style's rows, and says what was
 * left out. If the whole tree does not fit, a chain of calls that never branches becomes one row.
 */
void tree_write_text(const struct profile *profile, struct table_style style,
                     struct output *output);

#endif
