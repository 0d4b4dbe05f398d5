/* Patterns that options give. */
#ifndef CLI_PATTERNS_H
#define CLI_PATTERNS_H

#include "base/pattern.h"
#include "cli/cli.h"

/* The pattern for `source`, or NULL if that is. Exits if it is no valid pattern. */
static inline struct pattern *cli_pattern(struct cli *cli, const char *source)
{
	struct pattern *pattern = source ? cli_own(cli, pattern_new(source, &cli->error)) : NULL;

	cli_check(cli, pattern || !source);
	return pattern;
}

#endif
