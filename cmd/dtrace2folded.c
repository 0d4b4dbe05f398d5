/* dtrace2folded: collapse DTrace's stack aggregations. */
#include "cli/profiles.h"
#include "formats/dtrace/dtrace.h"
#include "profile/names.h"

static const struct about about = {
	.name = "dtrace2folded",
	.summary = "Turn the aggregations that DTrace prints into folded stacks.",
	.example = "dtrace2folded --no-args out.stacks | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	struct dtrace_options dtrace = { .value = 1 };
	struct unit unit = { 0 };
	struct name_options names = { 0 };
	const struct cli_option options[] = {
		CLI_ORDINAL(0, "value", &dtrace.value, "N",
		            "weigh by the N-th value of a joined printa"),
		CLI_FLAG(0, "offsets", &dtrace.offsets,
		         "keep +0x offsets, on all frames but the leaf"),
		CLI_FLAG(0, "user-first", &dtrace.user_first, "the keys are [ustack(), stack()]"),
		CLI_UNIT_OPTION(&unit),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_read(cli, &dtrace_format, &dtrace);

	profile->unit = unit;
	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
