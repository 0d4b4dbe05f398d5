/* xctrace2folded: fold the time profile that Xcode's xctrace exports. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "xctrace2folded",
	.summary = "Turn the time-profile table of xctrace export into folded stacks.",
	.example = "xctrace2folded time-profile.xml | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &xctrace_format };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
