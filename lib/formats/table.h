/* The table of formats. A format called NAME defines NAME_probe and NAME_format, in separate files.
 */
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "read/format.h"

/* Where two probes are equally sure, the earlier row wins. Folded text must come first. */
#define FORMATS(ROW)                                                                               \
	ROW(folded)                                                                                \
	ROW(perf_data)                                                                             \
	ROW(jfr)                                                                                   \
	ROW(trace)                                                                                 \
	ROW(speedscope)                                                                            \
	ROW(threads)                                                                               \
	ROW(pprof)                                                                                 \
	ROW(pyroscope)                                                                             \
	ROW(v8)                                                                                    \
	ROW(stackprof)                                                                             \
	ROW(xctrace)                                                                               \
	ROW(sample)                                                                                \
	ROW(bpftrace)                                                                              \
	ROW(perf)                                                                                  \
	ROW(dtrace)

#define DECLARE_FORMAT(name)                                                                       \
	extern const struct probe name##_probe;                                                    \
	extern const struct format name##_format;
FORMATS(DECLARE_FORMAT)

/* Every format, up to a NULL. A program that uses this links all of their readers. */
extern const struct format *const all_formats[];

#endif
