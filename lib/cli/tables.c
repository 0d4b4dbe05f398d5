#include "cli/tables.h"

#define SCREEN_ROWS 20

struct table_style cli_table_style(const struct cli *cli, const uint64_t *rows)
{
	size_t columns = cli_terminal_columns(cli);

	return (struct table_style){ columns && !cli_given(cli, rows) ? SCREEN_ROWS : *rows,
		                     columns };
}
