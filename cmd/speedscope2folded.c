/* speedscope2folded: fold the files of dotnet-trace, py-spy and rbspy. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "speedscope2folded",
	.summary = "Turn speedscope's files into folded stacks.",
	.example = "speedscope2folded --no-args app.speedscope.json | folded-top",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &speedscope_format };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
