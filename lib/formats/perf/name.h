/* The names that perf's frames and commands get in folded text. */
#ifndef FORMATS_PERF_NAME_H
#define FORMATS_PERF_NAME_H

#include "formats/perf/line.h"
#include "formats/perf/perf.h"

/* The parts of a frame. They may lie in `room`, which is overwritten. */
struct frame perf_frame_parts(const struct perf_frame *frame, const struct perf_options *options,
                              struct buffer *room);

/* False if stacks get no command name, or the thread's name takes its place. */
static inline bool perf_wants_root(const struct parser *parser)
{
	const struct perf_options *options = parser->options;

	return !options->no_comm && !parser->sink.options->by_thread;
}

/* Both replace the contents of `name`. An id that is not known is empty. */
void perf_name_root(struct buffer *name, struct span comm, struct span pid, struct span tid,
                    const struct perf_options *options);
void perf_name_thread(struct buffer *name, struct span comm, struct span tid);

/* Returns false for an inlined function, and where libraries were not printed. */
bool perf_has_library(const struct perf_frame *frame);

#endif
