/* The two kinds of line in `perf script` output, under any usual choice of fields. */
#ifndef FORMATS_PERF_LINE_H
#define FORMATS_PERF_LINE_H

#include "base/span.h"

/* A field that was not printed is empty. */
struct perf_header {
	struct span comm, pid, tid, period, event;
	struct span frame;   /* the sampled address and symbol, if they stand on this line */
	struct span record;  /* PERF_RECORD_..., on a line that is no sample */
	bool is_certain;     /* it has a time, a CPU or an event, so it is no frame or title */
	bool has_padded_pid; /* the next best sign */
};

void perf_read_header(struct span line, struct perf_header *header);

struct perf_frame {
	struct span symbol;  /* with any offset; may be empty */
	struct span library; /* what stood in parentheses after it, or empty */
};

/* Reads `ADDRESS symbol (library)`. False if the line starts with no address. */
MUST_CHECK bool perf_read_frame(struct span line, struct perf_frame *frame);

/* True for what `-F +srcline` and `-F +srccode` print below a frame. */
bool perf_is_source(struct span line);

#endif
