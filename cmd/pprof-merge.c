/* pprof-merge: merge pprof profiles without loss. */
#include "cli/pprof_output.h"
#include "formats/pprof/merge.h"

static const struct about about = {
	.name = "pprof-merge",
	.summary = "Merge pprof profiles, keeping lines, inlining and labels; or compact one.",
	.example = "pprof-merge profiles/ -o default.pgo",
};

int main(int argc, char **argv)
{
	static struct string_list types;
	uint64_t level = PPROF_DEFAULT_LEVEL;
	const struct cli_option options[] = {
		CLI_LIST(0, "type", &types, "NAME", "keep only this sample type; may be repeated"),
		CLI_LEVEL_OPTION(&level),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct pprof *pprof = cli_new_pprof(cli);

	cli_check(cli, pprof_merge(&cli->job, &types, pprof, &cli->error));
	cli_finish_pprof(cli, pprof, level, AS_SMALL_AS_PPROF);
}
