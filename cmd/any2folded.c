/* any2folded: convert profiles of any format. */
#include "cli/any.h"
#include "profile/names.h"

static const struct about about = {
	.name = "any2folded",
	.summary = "Recognise each profile by its content, and print them all as folded stacks.",
	.example = "any2folded --type cpu profiles/ | folded-trim -o cpu.folded",
};

int main(int argc, char **argv)
{
	struct name_options names = { 0 };
	const char *type = NULL;
	const struct cli_option options[] = {
		CLI_ANY_OPTION(&type),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_read_any(cli, &cli->job, type);

	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
