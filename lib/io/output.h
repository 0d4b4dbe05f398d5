/* Buffered output. The first failure is kept, later writes do nothing, and the close reports it. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/buffer.h"
#include "base/error.h"

#define OUTPUT_BLOCK (128 * KIB)

struct output {
	struct buffer pending; /* writers append here, then call output_drain() */
	int fd;                /* -1 keeps everything in `pending` */
	const char *name;
	int failure; /* an errno value, or 0 */
	bool is_pipe, is_terminal;
	uint64_t written;
	struct buffer replaces; /* the file that a temporary one becomes, if any */
};

/* True for NULL, "-" and /dev/stdout. */
bool output_is_stdout(const char *path);

/*
 * Opens `path`. A regular file is not touched before
 * output_close() succeeds; symbolic links are followed and an existing mode is kept.
 */
MUST_CHECK bool output_open(struct output *output, const char *path, struct error *error);

/* Writes to an open file, which messages call `name`. */
void output_attach(struct output *output, int fd, const char *name);

/* Writes out what is pending. Returns false once anything has failed. */
bool output_flush(struct output *output);

/* The same, if a good deal is pending. */
static inline bool output_drain(struct output *output)
{
	return output->pending.size < OUTPUT_BLOCK ? !output->failure : output_flush(output);
}

/*
 * Writes whole lines that end in numbers, after what is pending. A terminal gets their control
 * bytes as escapes. On a pipe the last number is held back unless these `are_last`, so that a
 * writer that is killed leaves a line that no reader accepts. Returns false once anything has
 * failed.
 */
bool output_write_lines(struct output *output, struct span lines, bool are_last);

/* Writes many bytes without copying them. Returns false once anything has failed. */
bool output_write(struct output *output, struct span bytes);

/* Flushes, and explains a failure. */
MUST_CHECK bool output_check(struct output *output, struct error *error);

/* Flushes, closes, and puts the file in its place. */
MUST_CHECK bool output_close(struct output *output, struct error *error);

#endif
