/* The call tree of a sorted profile, in the layouts of other tools. Each has one root above all. */
#ifndef REPORT_TREE_WRITE_H
#define REPORT_TREE_WRITE_H

#include "io/output.h"
#include "profile/tree.h"

#define TREE_ROOT_NAME SPAN("root")

/* Receives one node, which lasts only for the call. Returns false to stop the visit. */
typedef bool tree_row_fn(void *context, const struct node *node, int64_t row, int64_t parent);

/*
 * Visits the nodes in Parca's order: level by level, with siblings by total and then by name. Row 0
 * is the root, whose parent is -1. The children of a node are consecutive rows.
 */
void tree_visit_rows(const struct profile *profile, tree_row_fn *visit, void *context);

/* Those rows, as lines of `row parent depth self total name` separated by tabs. */
void tree_write_table(const struct profile *profile, struct output *output);

/* d3-flame-graph's nested objects. */
void tree_write_json(const struct profile *profile, struct output *output);

#endif
