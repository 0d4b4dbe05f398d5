/* perf.data, and the text that `perf script` prints from it. */
#ifndef FORMATS_PERF_PERF_H
#define FORMATS_PERF_PERF_H

#include "formats/table.h"

/* The options of perf_format and perf_data_format. */
struct perf_options {
	bool pid, tid, no_comm;
	bool modules;     /* name frames library`function */
	bool kernel, jit; /* mark such frames with _[k] and _[j] */
};

#endif
