/* The events of a trace that matter, sorted out by thread. A file may have them in any order. */
#ifndef FORMATS_TRACE_EVENTS_H
#define FORMATS_TRACE_EVENTS_H

#include "formats/v8/model.h"
#include "read/parser.h"

/* What a span is called. Which parts count depends on the writer, which only the file's end tells.
 */
struct trace_label {
	int64_t line;
	uint32_t name_size;
	bool is_python; /* a file follows the name; otherwise a detail does */
	bool is_async;
	uint16_t zero;
	char text[];
};

/* Times are in nanoseconds. */
struct trace_span {
	int64_t start, end;
	uint32_t label; /* NO_ID for an E */
	uint32_t order; /* in the file */
};

struct trace_spans {
	struct trace_span *items;
	size_t count, capacity;
};

struct trace_thread {
	struct buffer name;
	struct trace_spans spans;
	struct trace_spans marks;   /* its B and E events */
	struct trace_spans sources; /* clang's b events that await their e */
};

/* A Profile, ProfileChunk or CpuProfile event. */
struct trace_chunk {
	uint32_t profile; /* equal for the chunks of one */
	uint32_t thread;  /* NO_ID for a ProfileChunk */
	int64_t time;
	uint32_t order;
	struct v8_profile v8;
};

/* All zeros is an empty trace. */
struct trace {
	struct interner thread_keys;
	ARRAY(struct trace_thread) threads;
	struct interner labels;
	struct interner profile_keys;
	ARRAY(struct trace_chunk) chunks;
	uint32_t event_count;
	bool is_clang;
};

/* On failure, `*line` is where. */
MUST_CHECK bool trace_parse(struct trace *trace, struct parser *parser, struct input *input,
                            uint64_t *line);

void trace_release(struct trace *trace);

#endif
