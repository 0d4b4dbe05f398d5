/* The report of folded-stat. */
#ifndef REPORT_VERDICT_WRITE_H
#define REPORT_VERDICT_WRITE_H

#include "ops/regression.h"
#include "report/table.h"

#define OUTLIER_CAUSE "whose total is %.3g times the median of its side"

/* The verdict, both totals, the functions that changed, and how small a change could show. */
void verdict_write(const struct verdict *verdict, const struct runs *runs, struct table_style style,
                   struct output *output);

#endif
