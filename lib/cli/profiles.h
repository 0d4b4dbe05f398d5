/* The steps that most programs are made of. Each exits if it fails. */
#ifndef CLI_PROFILES_H
#define CLI_PROFILES_H

#include "cli/cli.h"
#include "read/events.h"
#include "report/table.h"

/* An empty profile that uses the program's threads. */
struct profile *cli_new_profile(struct cli *cli);

/* Reads all inputs into a new, unsorted profile. */
struct profile *cli_read(struct cli *cli, const struct text_format *format, const void *options);

/* The same for some of the inputs. */
struct profile *cli_read_job(struct cli *cli, const struct job *job,
                             const struct text_format *format, const void *options);

/* The same for a format that has events. */
struct profile *cli_read_event(struct cli *cli, const struct text_format *format,
                               const void *options, struct event_choice choice);

/* Reads all inputs as folded text into a new, sorted profile. */
struct profile *cli_read_folded(struct cli *cli);

void cli_sort(struct cli *cli, struct profile *profile);

/* How to show a ranking. Unless the option `rows` was used, a terminal gets one screen. */
struct table_style cli_table_style(const struct cli *cli, uint64_t rows);

/* Sorts the profile, writes it as folded text, and finishes. */
_Noreturn void cli_finish_folded(struct cli *cli, struct profile *profile);

#endif
