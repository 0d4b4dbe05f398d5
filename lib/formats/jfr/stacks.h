/* Turns the stack traces and threads of one chunk into those of a sink. */
#ifndef FORMATS_JFR_STACKS_H
#define FORMATS_JFR_STACKS_H

#include "formats/jfr/chunk.h"
#include "read/sink.h"

struct jfr_stack {
	uint32_t id;
	bool is_truncated;
};

struct jfr_namer {
	const struct jfr_chunk *chunk;
	struct sink *sink;
	struct id_map methods; /* frames, by the method's key */
	struct id_map sites;   /* frames, by the method's frame and a line */
	struct id_map traces;  /* indexes into `stacks`, by offset */
	struct id_map threads; /* by offset */
	ARRAY(struct jfr_stack) stacks;
	struct frames frames;
	struct buffer name;
};

/* Starts on a chunk. `namer` is all zeros before the first. */
void jfr_namer_start(struct jfr_namer *namer, const struct jfr_chunk *chunk, struct sink *sink);

/* In both, the place may be none. */
struct jfr_stack jfr_stack_at(struct jfr_namer *namer, struct jfr_place trace);
uint32_t jfr_thread_at(struct jfr_namer *namer, struct jfr_place thread, uint64_t key);

void jfr_namer_release(struct jfr_namer *namer);

void jfr_add_thread_name(const struct jfr_chunk *chunk, struct jfr_place thread,
                         struct buffer *out);

#endif
