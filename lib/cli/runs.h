/* Reads the two directories of runs that folded-stat compares. */
#ifndef CLI_RUNS_H
#define CLI_RUNS_H

#include "cli/cli.h"
#include "ops/runs.h"
#include "read/reader.h"

/*
 * Reads each file of the two operands, in any format, as one run. Exits if a
 * run is empty, if the runs do not all measure the same thing, or if a side has too few.
 */
void cli_read_runs(struct cli *cli, const struct read_plan *plan, struct runs *runs);

#endif
