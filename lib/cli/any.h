/* For the programs that read every format, and so link every reader. */
#ifndef CLI_ANY_H
#define CLI_ANY_H

#include "cli/profiles.h"

/* `type` points to a `const char *`. */
#define CLI_ANY_OPTION(type)                                                                       \
	CLI_TEXT(0, "type", type, "NAME", "the sample type, event or map to take")

/* The plan that reads each input as its own converter would by default. */
struct read_plan cli_any_plan(const char **type);

/* Reads some of the inputs so, into a new, unsorted profile. */
struct profile *cli_read_any(struct cli *cli, const struct job *job, const char *type);

#endif
