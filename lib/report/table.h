/* Rankings of functions, as tables for a terminal or as tab-separated lines for a pipe. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "io/output.h"
#include "ops/rank.h"

struct table_style {
	size_t rows;    /* at most this many; 0 for all */
	size_t columns; /* of the terminal; 0 for tab-separated lines */
};

/* Self and total weight. The bars show each row's key. Control bytes in names are escaped. */
void table_write_top(const struct ranking *ranking, struct table_style style,
                     struct output *output);

/* Shares before and after, total and self, in percent. */
void table_write_changes(const struct ranking *ranking, struct table_style style,
                         struct output *output);

#endif
