/* The table of folded-groups. For people, it starts with the group that stands out most. */
#ifndef REPORT_GROUPS_WRITE_H
#define REPORT_GROUPS_WRITE_H

#include "ops/groups.h"
#include "report/table.h"

enum group_order { GROUPS_BY_NAME, GROUPS_BY_TOTAL, GROUPS_BY_EXCESS };

void groups_write(const struct groups *groups, enum group_order order, const struct unit *unit,
                  struct table_style style, struct output *output);

#endif
