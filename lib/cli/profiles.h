/* The steps that most programs are made of. Each exits if it fails. */
#ifndef CLI_PROFILES_H
#define CLI_PROFILES_H

#include "cli/sample_table.h"
#include "formats/folded/folded.h"

/* Reads some of the inputs into a new, unsorted profile. */
struct profile *cli_read_job(struct cli *cli, const struct job *job, const struct read_plan *plan);

/* Reads all of them. */
static inline struct profile *cli_read(struct cli *cli, const struct read_plan *plan)
{
	return cli_read_job(cli, &cli->job, plan);
}

/* The same, but the profile compares if the inputs are folded text of two columns. */
struct profile *cli_read_columns(struct cli *cli, struct read_plan plan, enum unmarked unmarked);

/* Sorts the profile, and returns it. */
struct profile *cli_sort(struct cli *cli, struct profile *profile);

/* Sorts the profile, writes it as folded text, and finishes. */
_Noreturn void cli_finish_folded(struct cli *cli, struct profile *profile);

/* All of a converter that needs no step of its own. */
_Noreturn void cli_convert(const struct about *about, const struct cli_option *options,
                           struct read_plan *plan, int argc, char **argv);

#endif
