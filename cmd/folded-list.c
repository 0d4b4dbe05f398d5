/* folded-list: show source code with the weight of each line. */
#include "cli/patterns.h"
#include "cli/profiles.h"
#include "cli/tables.h"
#include "report/listing_write.h"

#define HOTTEST_FUNCTIONS 5

static const struct about about = {
	.name = "folded-list",
	.summary =
		"Show the source of the hottest functions, with each line's weight.\nA pipe gets self, total, line, file and function.",
	.example = "folded-list --function '^parse' --source ~/src/shop perf.data",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats, .samples.lines = true };
	static struct source_files sources;
	static struct listing listing;
	const char *function = NULL;
	struct table_options table = { 0 };
	const struct cli_option options[] = {
		CLI_TEXT(0, "function", &function, "RE", "list the functions that match"),
		CLI_LIST(0, "source", &sources.directories, "DIR", "look for the source here too"),
		CLI_CHOICE(0, "format", &table.format, "text|tsv|markdown",
		           "default: text on a terminal, else tsv"),
		CLI_COUNT('n', "rows", &table.rows, "N", "list N functions (default: 5; 0: all)"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_SHOW, argc, argv);
	struct pattern *pattern = cli_pattern(cli, function);
	struct table_style style = cli_table_style(cli, &table, cli_usual_format(cli));
	struct profile *profile;

	if (plan.names.no_lines)
		cli_usage(cli, "--no-lines would leave no lines to list");
	if (root_count(&plan.samples))
		cli_usage(cli, "a listing has no root frames; use --during or --only-thread");
	cli_check(cli, source_files_check(&sources, &cli->error));
	profile = cli_read(cli, &plan);
	cli_check(cli, listing_init(&listing, profile, pattern, &cli->error));
	if (!listing.has_positions && profile->stacks.count)
		cli_check(cli, FAIL(&cli->error,
		                    "no frame has a source line, as in 'parse (lex.c:12)'") ||
		                       job_blame(&cli->job, &cli->error));
	if (pattern && !listing.functions.count)
		cli_die(cli, "'%s' matches no function that has source lines", function);
	style.rows = pattern || cli_given(cli, &table.rows) ? table.rows : HOTTEST_FUNCTIONS;
	listing_write(&listing, &sources, style, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
