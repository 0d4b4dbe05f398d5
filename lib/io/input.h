/* One input, as a stream of bytes. Gzip is recognised by content and unpacked. */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

/* The longest line, record or string in any format. */
#define RECORD_LIMIT (64 * MIB)

/* How much input_peek() shows at most. */
#define INPUT_HEAD 4096

/* Stored bytes read so far from all inputs, for showing progress. */
extern atomic_uint_least64_t input_bytes_read;

struct input;

/* Opens `path`; "-" is standard input. NULL on failure. Errors here do not name the input. */
MUST_CHECK struct input *input_open(const char *path, struct error *error);

/* Reads `size` bytes at `offset` of a file that stays open, and the caller's. */
struct input *input_open_part(int fd, uint64_t offset, uint64_t size);

/* The first unpacked bytes, which are not consumed. Only before the first read. */
struct span input_peek(struct input *input, char room[INPUT_HEAD]);

/*
 * Checks a gzip input to its end and goes back to its start, so that none of a damaged file need
 * be used. A pipe is held in memory, packed. Only before the first read.
 */
MUST_CHECK bool input_verify(struct input *input, struct error *error);

/* Reads `size` unpacked bytes. `*got` is less only at the end. */
MUST_CHECK bool input_read(struct input *input, char *into, size_t size, size_t *got,
                           struct error *error);

/* Appends the rest, unpacked. Past `limit` bytes it fails, and names the limit. */
MUST_CHECK bool input_read_all(struct input *input, struct buffer *into, size_t limit,
                               struct error *error);

/* That error. Returns false. */
bool input_fail_limit(size_t limit, struct error *error);

/* Makes reads give the bytes as stored, and says if they are gzip. Only before the first read. */
bool input_keep_packed(struct input *input);

/* Accepts NULL. */
void input_close(struct input *input);

/* Appends all of a file, such as one that an option names. The error names it. */
MUST_CHECK bool input_read_file(const char *path, size_t limit, struct buffer *into,
                                struct error *error);

/* What messages call the input at `path`. */
const char *input_name(const char *path);

/* Asks for a large buffer if `fd` is a pipe, so that its two ends switch less often. */
void pipe_enlarge(int fd);

static inline bool is_gzip(struct span bytes)
{
	return span_starts(bytes, SPAN("\x1f\x8b\x08"));
}

#endif
