/* One file on its way through the driver: opened, recognised, read in chunks, and judged. */
#ifndef READ_SOURCE_H
#define READ_SOURCE_H

#include "read/reader.h"

/* How much of a line that was skipped a message repeats. */
#define SKIPPED_LINE_SHOWN 300

#define UNRECOGNISED "not a profile in any format that is read"

struct skipped_line {
	uint64_t number; /* 0 if there is none */
	bool tells_why;
	struct buffer text;
};

struct source {
	size_t file;
	struct chunker chunker;
	const struct format *format; /* NULL until it is open */
	const void *options;
	void *state;
	const char *advice;   /* for when it turns out not to be of that format; may be NULL */
	bool is_unrecognised; /* it could have been of any format, and is read as the first */
	atomic_bool is_abandoned, has_records, has_bad_lines;
	atomic_uint found, missed; /* as in the sinks that have worked on it */
	struct skipped_line skipped;
};

/* The file will be read `step` bytes at a time. */
void source_init(struct source *source, size_t file, size_t step);

/* Points the parser at the source, which is open or about to be. */
void source_attach(struct source *source, struct parser *parser);

/*
 * Opens the parser's source and finds its format. Returns false if there is nothing to read: the
 * file is empty, or has been skipped, or `parser->failed` says that it was refused.
 */
bool source_open(struct parser *parser, const struct read_plan *plan);

/* Reads `parser->chunk` into `room`. Returns false, likewise, if the file cannot be read further.
 */
bool source_fill(struct parser *parser, struct buffer *room);

/* Skips or refuses the file, for the cause in `parser->error`. `line` may be 0. Returns false. */
bool source_abandon(struct parser *parser, uint64_t line);

/* Judges a file that has been read to its end. This too may set `parser->failed`. */
void source_finish(struct parser *parser);

void source_release(struct source *source);

#endif
