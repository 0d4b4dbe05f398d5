/* How the programs that print a table lay it out. */
#ifndef CLI_TABLES_H
#define CLI_TABLES_H

#include "cli/cli.h"
#include "report/table.h"

/* Unless the option that sets `*rows` was used, a terminal gets one screen. */
struct table_style cli_table_style(const struct cli *cli, const uint64_t *rows);

#endif
