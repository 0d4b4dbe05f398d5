/* pprof-trim: cut pprof profiles down to their heaviest call paths, or to what Go's PGO reads. */
#include "cli/pprof_output.h"
#include "cli/trim_options.h"
#include "formats/pprof/pgo.h"
#include "formats/pprof/sample_order.h"
#include "ops/trim_pprof.h"

static const struct about about = {
	.name = "pprof-trim",
	.summary = "Cut pprof profiles down, keeping the lines, labels and columns of what stays.",
	.example = "pprof-trim -n 5000 fleet.pb.gz -o small.pb.gz",
};

int main(int argc, char **argv)
{
	static struct trim_options trim;
	uint64_t level = PPROF_DEFAULT_LEVEL;
	const char *type = NULL;
	bool pgo = false;
	const struct cli_option options[] = {
		CLI_TRIM_OPTIONS(&trim),
		CLI_TEXT(0, "type", &type, "NAME", "the sample type that the rules go by"),
		CLI_FLAG(0, "pgo", &pgo, "keep only what Go's compiler reads, instead"),
		CLI_LEVEL_OPTION(&level),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct trim_rules rules = cli_trim_rules(cli, &trim);
	struct trim_summary summary = { 0 };
	struct pprof *pprof;

	if (pgo && cli_trim_is_given(cli, &trim))
		cli_usage(
			cli,
			"--pgo keeps exactly what Go reads, so it takes no other option for trimming");
	pprof = cli_new_pprof(cli);
	cli_check(cli, pgo ? pprof_trim_for_pgo(&cli->job, type, pprof, &cli->error)
	                   : pprof_trim(&cli->job, type, &rules, pprof, &summary, &cli->error));
	cli_trim_report(cli, &trim, summary);
	pprof_order_samples(pprof, cli->job.threads);
	cli_finish_pprof(cli, pprof, level, AS_SMALL_AS_PPROF);
}
