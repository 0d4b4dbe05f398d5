/* Cuts a text input into chunks of whole lines, carrying unused text over to the next chunk. */
#ifndef IO_CHUNKER_H
#define IO_CHUNKER_H

#include "io/input.h"

/* Small enough to stay in a core's own cache between the read and the parse. */
#define CHUNK_SIZE (128 * KIB)

struct chunk {
	struct span text; /* ends in LF, has slack for scanning, and starts with no BOM */
	uint64_t first_line;
	bool is_first, is_last;
	bool lacks_newline;                  /* the final LF is ours: the input ended without one */
	size_t counted_bytes, counted_lines; /* how far chunk_line() has come */
};

/* Set `input` and `step`, the bytes to read at a time, and zero the rest. */
struct chunker {
	struct input *input;
	size_t step;
	struct span filled;
	struct buffer carried;
	uint64_t lines;
	bool at_end;
};

/*
 * Reads the next chunk, which lives in `room`. Its text is empty if no line is complete yet.
 * Errors name neither the input nor the line, which is `chunk->first_line`.
 */
MUST_CHECK bool chunker_fill(struct chunker *chunker, struct buffer *room, struct chunk *chunk,
                             struct error *error);

/* Keeps the first `size` bytes of the chunk just filled. The rest starts the next one. */
void chunker_consume(struct chunker *chunker, struct chunk *chunk, size_t size);

/* Closes the input too. */
void chunker_release(struct chunker *chunker);

/* Takes a line without its LF or CRLF. It `is_cut` if the input ends there without one. */
typedef bool line_fn(void *context, struct span line, bool is_cut);

/* Passes each line to `take`, until that returns false. `*number` is that of the current line. */
MUST_CHECK bool input_each_line(struct input *input, line_fn *take, void *context, uint64_t *number,
                                struct error *error);

/* The number of the line that `at` points into. It costs the distance from the last call. */
uint64_t chunk_line(struct chunk *chunk, const char *at);

#endif
