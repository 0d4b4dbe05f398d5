/* The two kinds of line in `perf script` output, under any choice of fields. */
#ifndef FORMATS_PERF_LINE_H
#define FORMATS_PERF_LINE_H

#include "base/span.h"

/* How two records start: a user's stack apart from its sample, and a gap in an Intel PT trace. */
#define DEFERRED_CHAIN SPAN("DEFERRED CALLCHAIN")
#define TRACE_ERROR SPAN("instruction trace error")

/* A field that was not printed is empty. */
struct perf_header {
	struct span comm, pid, tid, time, period, event;
	struct span frame;   /* the sampled address and symbol, if they stand on this line */
	struct span record;  /* PERF_RECORD_... or the like, on a line that is no sample */
	bool is_certain;     /* it has a time, a CPU or an event, so it is no frame or title */
	bool has_padded_pid; /* the next best sign */
	bool is_indented;    /* as it is where the sample has no call chain */
	bool is_ambiguous;   /* another field runs into the symbol of `frame` */
};

void perf_read_header(struct span line, struct perf_header *header);

struct perf_frame {
	struct span address;
	struct span symbol;  /* with any offset; may be empty */
	struct span library; /* what stood in parentheses after it, or empty */
};

/* Reads `ADDRESS symbol (library)`. Returns false if the line starts with no address. */
MUST_CHECK bool perf_read_frame(struct span line, struct perf_frame *frame);

/* True for a frame exactly as perf prints it in a call chain: a tab, then a padded address. */
bool perf_is_padded_frame(struct span line);

#endif
