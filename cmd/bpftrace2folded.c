/* bpftrace2folded: collapse the maps that bpftrace prints. */
#include "cli/profiles.h"
#include "formats/bpftrace/bpftrace.h"
#include "profile/names.h"

static const struct about about = {
	.name = "bpftrace2folded",
	.summary = "Turn the maps that bpftrace prints into folded stacks.",
	.example = "bpftrace -e 'profile:hz:99 { @[kstack, ustack] = count() }' | bpftrace2folded",
};

int main(int argc, char **argv)
{
	struct bpftrace_options bpftrace = { 0 };
	const char *map = NULL;
	struct unit unit = { 0 };
	struct name_options names = { 0 };
	const struct cli_option options[] = {
		CLI_TEXT(0, "map", &map, "NAME", "take this map instead of the first with stacks"),
		CLI_FLAG(0, "user-first", &bpftrace.user_first, "the keys are [ustack, kstack]"),
		CLI_UNIT_OPTION(&unit),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct read_plan plan = cli_plan(&bpftrace_format, &bpftrace, &map);
	struct profile *profile = cli_read_plan(cli, &cli->job, &plan, cli_new_profile(cli));

	profile->unit = unit;
	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
