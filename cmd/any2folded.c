/* any2folded: convert profiles of any format. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "any2folded",
	.summary = "Recognise each profile by its content, and print them all as folded stacks.",
	.example = "any2folded --type cpu profiles/ | folded-trim -o cpu.folded",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
