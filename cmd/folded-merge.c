/* folded-merge: sum equal stacks. */
#include "cli/cli.h"
#include "ops/merge.h"

static const struct about about = {
	.name = "folded-merge",
	.summary = "Sum equal stacks from any number of folded profiles, and sort them.",
	.example = "folded-merge --match '*.folded' hosts/ -o fleet.folded",
};

int main(int argc, char **argv)
{
	struct merge_options how = { 0 };
	struct unit unit = { 0 };
	const struct cli_option options[] = {
		CLI_FLAG(0, "label-files", &how.label_files,
		         "put each input under a root frame of its path"),
		CLI_POSITIVE(0, "normalize", &how.normalize, "N",
		             "scale each input to a total of N"),
		CLI_OPTION(option_unit, struct unit, 0, "type", &unit, "TYPE/UNIT",
		           "the unit after --normalize (default: none)"),
		CLI_FLAG(0, "sorted", &how.sorted, "stream inputs that are already in order"),
		CLI_SIZE(0, "max-memory", &how.max_memory, "SIZE",
		         "spill to $TMPDIR past this (default: half of all)"),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct merge *merge = cli_own(cli, memory_alloc(1, sizeof *merge));

	if (cli_given(cli, &unit) && !how.normalize)
		cli_usage(
			cli,
			"--type is for --normalize; folded-filter --type declares the unit of an input");
	merge_init(merge, &cli->job, how);
	merge->unit = unit;
	cli_check(cli, merge_read(merge, &cli->error));
	cli_check(cli, merge_write(merge, cli_output(cli), &cli->error));
	cli_finish(cli, EXIT_SUCCESS);
}
