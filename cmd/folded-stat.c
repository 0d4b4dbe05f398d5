/* folded-stat: say whether a change made a program slower, and where. */
#include "cli/profiles.h"
#include "cli/runs.h"
#include "cli/tables.h"
#include "report/verdict_write.h"

static const struct about about = {
	.name = "folded-stat",
	.operands = "BEFORE AFTER",
	.summary = "Compare two directories of runs. Exit 1 if the program got slower.",
	.example = "folded-stat --format=markdown runs/main runs/branch -o comment.md",
	.takes_empty_files = true, /* Each is a run that failed. */
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	weight least = WEIGHT(2);
	struct table_options table = { 0 };
	const struct cli_option options[] = {
		CLI_PERCENT(0, "min-change", &least, "PCT",
		            "ignore changes below PCT of the total (default: 2)"),
		CLI_TABLE_OPTIONS(&table, "text"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_COMPARE, argc, argv);
	struct runs runs = { 0 };
	struct verdict verdict;
	struct table_style style = cli_table_style(cli, &table, TABLE_TEXT);

	if (cli->operands.count != 2)
		cli_usage(cli, "name two directories of runs, BEFORE and AFTER");
	cli_read_runs(cli, &plan, &runs);
	verdict_init(&verdict, &runs, weight_to_double(least) / 100);
	verdict_write(&verdict, &runs, style, cli_output(cli));
	for (size_t i = 0; style.format == TABLE_TSV && i < runs.set_aside.count; i++)
		job_warn(&cli->job, NO_POSITION, "set aside: %s, " OUTLIER_CAUSE,
		         runs.set_aside.items[i].name, runs.set_aside.items[i].ratio);
	verdict_release(&verdict);
	runs_release(&runs);
	cli_finish(cli, verdict.is_regression ? EXIT_NEGATIVE : EXIT_SUCCESS);
}
