/* tree2folded: print Pyroscope's trees as folded stacks. */
#include "cli/profiles.h"
#include "formats/pyroscope/pyroscope.h"

static const struct about about = {
	.name = "tree2folded",
	.summary = "Print Pyroscope's serialized trees as folded stacks.",
	.example = "tree2folded merged.tree.gz | folded-top",
};

int main(int argc, char **argv)
{
	const struct cli_option options[] = { CLI_END };
	struct cli *cli = cli_start(&about, options, argc, argv);

	cli_finish_folded(cli, cli_read(cli, &pyroscope_format, NULL));
}
