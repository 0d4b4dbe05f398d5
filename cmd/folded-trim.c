/* folded-trim: cut a profile down to its heaviest call paths. */
#include "cli/profiles.h"
#include "cli/trim_options.h"

static const struct about about = {
	.name = "folded-trim",
	.summary = "Cut a profile down to its heaviest call paths, keeping its total.",
	.example = "folded-trim -n 5000 fleet.folded | folded2pprof -o cpu.pb.gz",
};

int main(int argc, char **argv)
{
	static struct trim_options trim;
	const struct cli_option options[] = { CLI_TRIM_OPTIONS(&trim), CLI_END };
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct trim_rules rules = cli_trim_rules(cli, &trim);
	struct profile *profile =
		cli_sort(cli, cli_read(cli, &(struct read_plan){ .format = &folded_format }));

	cli_trim_report(cli, &trim, profile_trim(profile, &rules));
	cli_finish_folded(cli, profile);
}
