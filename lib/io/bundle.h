/* Recordings that are directories. */
#ifndef IO_BUNDLE_H
#define IO_BUNDLE_H

#include <stdbool.h>
#include <stdint.h>

#define XCTRACE_TABLE_ADVICE                                                                       \
	"give xctrace2folded the output of: xctrace export --input NAME.trace --xpath '/trace-toc/run/data/table[@schema=\"time-profile\"]' (cpu-profile for the CPU Profiler)"

/* True for a NAME.trace of Instruments, which only Xcode's tools can read. */
bool is_trace_bundle(const char *path);

/* What follows the path of a directory of perf's to name the file with its header. */
#define PERF_HEADER_FILE "/data"

/* True for what `perf record --threads` or `--kcore` writes. Sets the size of all its records. */
bool is_perf_bundle(const char *path, uint64_t *size);

#endif
