#include "cli/tables.h"

#define SCREEN_ROWS 20
#define LOG_COLUMNS 120

enum table_format cli_usual_format(const struct cli *cli)
{
	return cli_terminal_columns(cli) ? TABLE_TEXT : TABLE_TSV;
}

size_t cli_text_columns(const struct cli *cli)
{
	size_t columns = cli_terminal_columns(cli);

	return columns ? columns : LOG_COLUMNS;
}

struct table_style cli_table_style(const struct cli *cli, const struct table_options *options,
                                   enum table_format usual)
{
	struct table_style style = { usual, options->rows, cli_text_columns(cli) };

	if (cli_given(cli, &options->format))
		style.format = (enum table_format)options->format;
	if (style.format != TABLE_TSV && !cli_given(cli, &options->rows))
		style.rows = SCREEN_ROWS;
	return style;
}
