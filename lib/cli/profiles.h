/* The steps that most programs are made of. Each exits if it fails. */
#ifndef CLI_PROFILES_H
#define CLI_PROFILES_H

#include "cli/cli.h"
#include "formats/folded/folded.h"
#include "read/reader.h"

/* An empty profile that uses the program's threads. */
struct profile *cli_new_profile(struct cli *cli);

/* Reads all inputs into a new, unsorted profile. `options` is NULL for the format's defaults. */
struct profile *cli_read(struct cli *cli, const struct format *format, const void *options);

/* Reads some of the inputs, in any way, into an empty profile, which is returned. */
struct profile *cli_read_plan(struct cli *cli, const struct job *job, const struct read_plan *plan,
                              struct profile *profile);

/* The plan for one format. `type` may point to an option's value that names an event or type. */
struct read_plan cli_plan(const struct format *format, const void *options, const char **type);

/*
 * Reads all inputs into an empty profile, which compares if they are folded text of two columns.
 * The plan's own format and options are not used.
 */
void cli_read_columns(struct cli *cli, struct read_plan plan, enum unmarked unmarked,
                      struct profile *profile);

/* Reads all inputs as folded text into a new, sorted profile. */
struct profile *cli_read_folded(struct cli *cli);

void cli_sort(struct cli *cli, struct profile *profile);

/* Sorts the profile, writes it as folded text, and finishes. */
_Noreturn void cli_finish_folded(struct cli *cli, struct profile *profile);

#endif
