/* The call tree of a sorted profile, in the layouts of other tools. Each has one root above all. */
#ifndef REPORT_TREE_WRITE_H
#define REPORT_TREE_WRITE_H

#include "io/output.h"
#include "profile/profile.h"

/* Parca's level order, as lines of `row parent depth self total name` parted by tabs. */
void tree_write_table(const struct profile *profile, struct output *output);

/* d3-flame-graph's nested objects. */
void tree_write_json(const struct profile *profile, struct output *output);

#endif
