/* sample2folded: fold the call graph that macOS's sample prints. */
#include "cli/profiles.h"
#include "formats/macos/macos.h"
#include "profile/names.h"

static const struct about about = {
	.name = "sample2folded",
	.summary = "Turn the reports of macOS's sample into folded stacks.",
	.example = "sample Safari 10 -file out.txt && sample2folded out.txt | folded-top",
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
	struct profile *profile = cli_read(cli, &sample_format, &macos);

	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
