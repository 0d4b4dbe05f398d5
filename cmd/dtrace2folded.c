/* dtrace2folded: collapse DTrace's stack aggregations. */
#include "cli/profiles.h"
#include "formats/dtrace/dtrace.h"

static const struct about about = {
	.name = "dtrace2folded",
	.summary = "Turn the aggregations that DTrace prints into folded stacks.",
	.example = "dtrace2folded --no-args out.stacks | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct dtrace_options dtrace;
	static struct read_plan plan = { .format = &dtrace_format, .options = &dtrace };
	const struct cli_option options[] = {
		CLI_ORDINAL(0, "value", &dtrace.value, "N", "weigh by the N-th of several values"),
		CLI_FLAG(0, "offsets", &dtrace.offsets,
		         "keep +0x offsets, on all frames but the leaf"),
		CLI_FLAG(0, "user-first", &dtrace.user_first, "the keys are [ustack(), stack()]"),
		CLI_UNIT_OPTION(&plan.unit),
		CLI_END,
	};

	cli_convert(&about, options, &plan, argc, argv);
}
