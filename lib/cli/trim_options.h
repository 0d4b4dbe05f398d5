/* What folded-trim and pprof-trim share. */
#ifndef CLI_TRIM_OPTIONS_H
#define CLI_TRIM_OPTIONS_H

#include "cli/cli.h"
#include "ops/trim.h"

/* All zeros before the options are parsed. */
struct trim_options {
	struct trim_rules rules;
	bool verbose;
};

/* clang-format off */

/* `trim` points to a `struct trim_options`. */
#define CLI_TRIM_OPTIONS(trim) \
	CLI_COUNT('n', "max-nodes", &(trim)->rules.max_nodes, "N", \
	          "keep the N largest nodes (default: 8192; 0: all)"), \
	CLI_FLAG(0, "keep-ties", &(trim)->rules.keep_ties, "and every node as large as the N-th"), \
	CLI_PERCENT('t', "threshold", &(trim)->rules.threshold, "PCT", \
	            "keep nodes larger than PCT% of their parent"), \
	CLI_PERCENT(0, "min-percent", &(trim)->rules.min_percent, "PCT", \
	            "keep nodes of at least PCT% of the total"), \
	CLI_NUMBER(0, "min-count", &(trim)->rules.min_count, "N", \
	           "keep nodes of at least this size"), \
	CLI_ORDINAL('d', "max-depth", &(trim)->rules.max_depth, "N", \
	            "keep the N levels nearest the root"), \
	CLI_TEXT(0, "other", &(trim)->rules.stub, "NAME", \
	         "the frame for what is cut (default: [other])"), \
	CLI_FLAG(0, "into-parent", &(trim)->rules.into_parent, \
	         "add what is cut to its parent instead"), \
	CLI_FLAG(0, "drop", &(trim)->rules.drop, "discard what is cut"), \
	CLI_FLAG('v', "verbose", &(trim)->verbose, "say what was cut")

/* clang-format on */

/* True if any of those options was used. */
bool cli_trim_is_given(const struct cli *cli, const struct trim_options *options);

/* The rules, with their defaults filled in. Exits if they contradict each other. */
struct trim_rules cli_trim_rules(struct cli *cli, const struct trim_options *options);

/* Says what was cut, if that was asked for. */
void cli_trim_report(const struct cli *cli, const struct trim_options *options,
                     struct trim_summary summary);

#endif
