/* One input, as a stream of bytes. Compression is recognised by content and undone. */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

/* The longest line, record or string in any format. */
#define RECORD_LIMIT (64 * MIB)

/* How much input_head() shows at most. */
#define INPUT_HEAD 4096

/* Stored bytes read so far from all inputs, for showing progress. */
extern atomic_uint_least64_t input_bytes_read;

struct input;

/* Opens `path`; "-" is standard input. Returns NULL on failure. Errors do not name the input. */
MUST_CHECK struct input *input_open(const char *path, struct error *error);

/* Reads `size` bytes at `offset` of an open file, which the caller keeps and closes. */
struct input *input_open_part(int fd, uint64_t offset, uint64_t size);

/* The first bytes, which reads will give again. Valid until the input is rewound or closed. */
struct span input_head(const struct input *input);

/* How many bytes there are in all, if that is known without reading them; else 0. */
uint64_t input_known_size(const struct input *input);

/* True for a pipe, or anything else that is no regular file. */
bool input_is_pipe(const struct input *input);

/* The file that it reads, which it keeps. */
int input_descriptor(const struct input *input);

/* Reads `size` bytes. `*got` is less only at the end. */
MUST_CHECK bool input_read(struct input *input, char *into, size_t size, size_t *got,
                           struct error *error);

/* Appends the rest. Past `limit` bytes it fails, and names the limit. */
MUST_CHECK bool input_read_all(struct input *input, struct buffer *into, size_t limit,
                               struct error *error);

/* That error. Returns false. */
bool input_fail_limit(size_t limit, struct error *error);

/*
 * The first place from `offset` on where a gzip member or zstd frame ended, among the bytes read so
 * far; UINT64_MAX if there is none. Offsets count decompressed bytes, and must not go backward.
 */
uint64_t input_member_end(struct input *input, uint64_t offset);

/* Lets a compressed pipe be rewound, by keeping its bytes. Call it before the first read. */
void input_hold(struct input *input);

/* Undoes that, for good. */
void input_let_go(struct input *input);

/* True for a compressed input that is held, or is a regular file. */
bool input_can_rewind(const struct input *input);

/* Goes back to the start of such an input, which has been read to its end. */
MUST_CHECK bool input_rewind(struct input *input, struct error *error);

/* Holds a compressed input, checks it to its end and rewinds it. Other inputs pass unread. */
MUST_CHECK bool input_verify(struct input *input, struct error *error);

/* Accepts NULL. */
void input_close(struct input *input);

/* Appends all of a file, such as one that an option names. The error names it. */
MUST_CHECK bool input_read_file(const char *path, size_t limit, struct buffer *into,
                                struct error *error);

/* What messages call the input at `path`. */
const char *input_name(const char *path);

/* Asks for a large buffer if `fd` is a pipe, so that its two ends switch less often. */
void pipe_enlarge(int fd);

#endif
