/* The end of each program that writes pprof. */
#ifndef CLI_PPROF_OUTPUT_H
#define CLI_PPROF_OUTPUT_H

#include "cli/cli.h"
#include "pprof/model.h"

/* Each part gets the level that makes the file smaller than gzip -9 would, in the least time. */
#define PPROF_DEFAULT_LEVEL UINT64_MAX

option_parser option_level;

#define CLI_LEVEL_OPTION(level)                                                                    \
	{                                                                                          \
		0, "level", option_level, CLI_TYPED(uint64_t, level), "N",                         \
			"compress from 1 to 12, or 0 for not at all"                               \
	}

/* A new, empty profile. Exits if it would be written to a terminal. */
struct pprof *cli_new_pprof(struct cli *cli);

_Noreturn void cli_finish_pprof(struct cli *cli, const struct pprof *pprof, uint64_t level);

#endif
