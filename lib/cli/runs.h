/* Reads the two directories of runs that folded-stat compares. */
#ifndef CLI_RUNS_H
#define CLI_RUNS_H

#include "cli/cli.h"
#include "ops/runs.h"

/*
 * Reads each file of the two operands, in any format, as one run. `type` may be NULL. Exits if a
 * run is empty, if the runs do not all measure the same thing, or if a side has too few.
 */
void cli_read_runs(struct cli *cli, const char *type, struct runs *runs);

#endif
