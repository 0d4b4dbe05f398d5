#include "cli/trim_options.h"

#include <inttypes.h>

#define DEFAULT_MAX_NODES 8192

static bool has_rule(const struct cli *cli, const struct trim_rules *rules)
{
	return cli_given(cli, &rules->max_nodes) || cli_given(cli, &rules->threshold) ||
	       cli_given(cli, &rules->min_percent) || cli_given(cli, &rules->min_count) ||
	       cli_given(cli, &rules->max_depth);
}

bool cli_trim_is_given(const struct cli *cli, const struct trim_options *options)
{
	const struct trim_rules *rules = &options->rules;

	return has_rule(cli, rules) || rules->keep_ties || rules->stub || rules->into_parent ||
	       rules->drop || options->verbose;
}

struct trim_rules cli_trim_rules(struct cli *cli, const struct trim_options *options)
{
	struct trim_rules rules = options->rules;

	if (rules.into_parent && rules.drop)
		cli_usage(cli, "--into-parent and --drop cannot both be used");
	if (!has_rule(cli, &options->rules))
		rules.max_nodes = DEFAULT_MAX_NODES;
	if (!rules.stub)
		rules.stub = "[other]";
	return rules;
}

void cli_trim_report(const struct cli *cli, const struct trim_options *options,
                     struct trim_summary summary)
{
	struct buffer sizes = { 0 };

	if (!options->verbose)
		return;
	buffer_add_weight(&sizes, summary.cut_size);
	buffer_add(&sizes, SPAN(" of "));
	buffer_add_weight(&sizes, summary.total_size);
	cli_say(cli, "kept %" PRIu64 " nodes; cut %" PRIu64 " branches weighing %s (%.2f%%)",
	        summary.kept, summary.cut, buffer_string(&sizes),
	        percent_of(summary.cut_size, summary.total_size));
	buffer_release(&sizes);
}
