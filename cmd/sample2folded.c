/* sample2folded: fold the call graph that macOS's sample prints. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "sample2folded",
	.summary = "Turn the reports of macOS's sample into folded stacks.",
	.example = "sample Safari 10 -file out.txt && sample2folded out.txt | folded-top",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &sample_format };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
