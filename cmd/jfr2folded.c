/* jfr2folded: fold Java Flight Recorder files, without Java. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "jfr2folded",
	.summary = "Turn JFR files of the JDK or async-profiler into folded stacks.",
	.example = "jfr2folded --event alloc app.jfr | folded2svg -o alloc.svg",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &jfr_format };
	const struct cli_option options[] = {
		CLI_LIST('e', "event", &plan.samples.types, "NAME",
		         "cpu, wall, alloc, live, lock...; may be repeated"),
		CLI_END,
	};

	cli_convert(&about, options, &plan, argc, argv);
}
