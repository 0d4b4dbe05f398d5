/* trace2folded: fold the samples or spans of Trace Event JSON. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "trace2folded",
	.summary = "Turn Chrome's traces, and other Trace Event JSON, into folded stacks.",
	.example = "trace2folded --only-thread CrRendererMain Trace.json | folded2svg -o page.svg",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &trace_format };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
