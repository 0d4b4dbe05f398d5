/* tree2folded: print Pyroscope's trees as folded stacks. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "tree2folded",
	.summary = "Print Pyroscope's serialized trees as folded stacks.",
	.example = "tree2folded merged.tree.gz | folded-top",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &pyroscope_format };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
