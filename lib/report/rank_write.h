/* Rankings of functions, as tables. */
#ifndef REPORT_RANK_WRITE_H
#define REPORT_RANK_WRITE_H

#include "ops/rank.h"
#include "report/table.h"

/* Self and total weight. In text, a bar shows each row's key. */
void ranking_write_weights(const struct ranking *ranking, struct table_style style,
                           struct output *output);

/* Shares before and after, total and self, in percent. */
void ranking_write_changes(const struct ranking *ranking, bool is_by_amount,
                           struct table_style style, struct output *output);

#endif
