/* xctrace2folded: fold the time profile that Xcode's xctrace exports. */
#include "cli/profiles.h"
#include "formats/macos/macos.h"
#include "profile/names.h"

static const struct about about = {
	.name = "xctrace2folded",
	.summary = "Turn the time-profile table of xctrace export into folded stacks.",
	.example = "xctrace2folded time-profile.xml | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct macos_options macos;
	struct name_options names = { 0 };
	const struct cli_option options[] = {
		CLI_FLAG(0, "by-thread", &macos.by_thread, "add the thread as a root frame"),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_read(cli, &xctrace_format, &macos);

	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
