/* folded-trim: cut a profile down to its heaviest call paths. */
#include <inttypes.h>

#include "cli/profiles.h"
#include "ops/trim.h"

#define DEFAULT_MAX_NODES 8192

static const struct about about = {
	.name = "folded-trim",
	.summary = "Cut a profile down to its heaviest call paths, keeping its total.",
	.example = "folded-trim -n 5000 fleet.folded | folded2pprof -o cpu.pb.gz",
};

static bool has_rule(const struct cli *cli, const struct trim_rules *rules)
{
	return cli_given(cli, &rules->max_nodes) || cli_given(cli, &rules->threshold) ||
	       cli_given(cli, &rules->min_percent) || cli_given(cli, &rules->min_count) ||
	       cli_given(cli, &rules->max_depth);
}

static void report(const struct cli *cli, struct trim_summary summary)
{
	struct buffer sizes = { 0 };

	buffer_add_weight(&sizes, summary.cut_size);
	buffer_add(&sizes, SPAN(" of "));
	buffer_add_weight(&sizes, summary.total_size);
	cli_say(cli, "kept %" PRIu64 " nodes; cut %" PRIu64 " branches weighing %s (%.2f%%)",
	        summary.kept, summary.cut, buffer_string(&sizes),
	        percent_of(summary.cut_size, summary.total_size));
	buffer_release(&sizes);
}

int main(int argc, char **argv)
{
	struct trim_rules rules = { .stub = "[other]" };
	bool verbose = false;
	const struct cli_option options[] = {
		CLI_COUNT('n', "max-nodes", &rules.max_nodes, "N",
		          "keep the N largest nodes (default: 8192; 0: all)"),
		CLI_FLAG(0, "keep-ties", &rules.keep_ties, "and every node as large as the N-th"),
		CLI_PERCENT('t', "threshold", &rules.threshold, "PCT",
		            "keep nodes larger than PCT% of their parent"),
		CLI_PERCENT(0, "min-percent", &rules.min_percent, "PCT",
		            "keep nodes of at least PCT% of the total"),
		CLI_NUMBER(0, "min-count", &rules.min_count, "N",
		           "keep nodes of at least this size"),
		CLI_ORDINAL('d', "max-depth", &rules.max_depth, "N",
		            "keep the N levels nearest the root"),
		CLI_TEXT(0, "other", &rules.stub, "NAME",
		         "the frame for what is cut (default: [other])"),
		CLI_FLAG(0, "into-parent", &rules.into_parent,
		         "add what is cut to its parent instead"),
		CLI_FLAG(0, "drop", &rules.drop, "discard what is cut"),
		CLI_FLAG('v', "verbose", &verbose, "say what was cut"),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct trim_summary summary;
	struct profile *profile;

	if (rules.into_parent && rules.drop)
		cli_usage(cli, "--into-parent and --drop cannot both be used");
	if (!has_rule(cli, &rules))
		rules.max_nodes = DEFAULT_MAX_NODES;
	profile = cli_read_folded(cli);
	summary = profile_trim(profile, &rules);
	if (verbose)
		report(cli, summary);
	cli_finish_folded(cli, profile);
}
