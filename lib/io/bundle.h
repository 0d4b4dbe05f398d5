/* Instruments saves a recording as a directory, NAME.trace, which only Xcode's tools can read. */
#ifndef IO_BUNDLE_H
#define IO_BUNDLE_H

#include <stdbool.h>

#define XCTRACE_TABLE_ADVICE                                                                       \
	"give xctrace2folded the output of: xctrace export --input NAME.trace --xpath '/trace-toc/run/data/table[@schema=\"time-profile\"]' (cpu-profile for the CPU Profiler)"

/* True if the directory at `path` is such a bundle. */
bool is_trace_bundle(const char *path);

#endif
