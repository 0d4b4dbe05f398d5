/* How the programs that print a table lay it out. */
#ifndef CLI_TABLES_H
#define CLI_TABLES_H

#include "cli/cli.h"
#include "report/table.h"

struct table_options {
	unsigned format; /* an enum table_format */
	uint64_t rows;
};

/* The choices are in the order of enum table_format. `usual` describes the default format. */
#define CLI_TABLE_OPTIONS(table, usual)                                                            \
	CLI_CHOICE(0, "format", &(table)->format, "text|tsv|markdown", "default: " usual),         \
		CLI_COUNT('n', "rows", &(table)->rows, "N",                                        \
	                  "show N functions (default: 20, in TSV all; 0: all)")

/* The usual format: text on a terminal, and otherwise TSV. */
enum table_format cli_usual_format(const struct cli *cli);

/* The width that text should fit: the terminal's, or a generous one for a log or a pager. */
size_t cli_text_columns(const struct cli *cli);

/* The style that the options ask for. People get one screen of rows unless they ask for more. */
struct table_style cli_table_style(const struct cli *cli, const struct table_options *options,
                                   enum table_format usual);

#endif
