/* Says in words which groups stand out, or that none does. */
#ifndef REPORT_GROUPS_VERDICT_H
#define REPORT_GROUPS_VERDICT_H

#include "ops/groups.h"
#include "report/table.h"

/* People get an excess in whole samples, if the total is in those. */
weight group_rounded_excess(const struct group *group);

/* Writes a paragraph, unless the table is TSV. */
void groups_write_verdict(const struct groups *groups, struct table *table);

#endif
