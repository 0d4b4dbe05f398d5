/* The end of each program that writes pprof. */
#ifndef CLI_PPROF_OUTPUT_H
#define CLI_PPROF_OUTPUT_H

#include "cli/cli.h"
#include "formats/pprof/model.h"

/* Stands for a mix of levels; see cli_finish_pprof(). */
#define PPROF_DEFAULT_LEVEL UINT64_MAX

/* The quickest levels for many samples that keep a file as small as another tool would make it. */
enum sample_level { AS_SMALL_AS_PPROF = 5, AS_SMALL_AS_GZIP_9 = 8 };

option_parser option_level;

#define CLI_LEVEL_OPTION(level)                                                                    \
	CLI_OPTION(option_level, uint64_t, 0, "level", level, "N",                                 \
	           "compress from 1 to 12, or 0 for not at all")

/* A new, empty profile. Exits if it would be written to a terminal. */
struct pprof *cli_new_pprof(struct cli *cli);

/* By default, many samples get `sample_level`, and all else a thorough one. */
_Noreturn void cli_finish_pprof(struct cli *cli, const struct pprof *pprof, uint64_t level,
                                enum sample_level sample_level);

#endif
