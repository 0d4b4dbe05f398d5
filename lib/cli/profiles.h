/* The steps that most programs are made of. Each exits if it fails. */
#ifndef CLI_PROFILES_H
#define CLI_PROFILES_H

#include "cli/cli.h"
#include "format/events.h"

/* An empty profile that uses the program's threads. */
struct profile *cli_new_profile(struct cli *cli);

/* Reads all inputs into a new, unsorted profile. */
struct profile *cli_read(struct cli *cli, const struct text_format *format, const void *options);

/* The same for a format that has events. */
struct profile *cli_read_event(struct cli *cli, const struct text_format *format,
                               const void *options, struct event_choice choice);

/* Reads the folded text of `job` into a new, sorted profile. */
struct profile *cli_read_folded(struct cli *cli, const struct job *job);

void cli_sort(struct cli *cli, struct profile *profile);

/* Sorts the profile, writes it as folded text, and finishes. */
_Noreturn void cli_finish_folded(struct cli *cli, struct profile *profile);

#endif
