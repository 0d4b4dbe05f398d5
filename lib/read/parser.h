/* What a format gets to work with, and how it reports what it finds. */
#ifndef READ_PARSER_H
#define READ_PARSER_H

#include <stdatomic.h>

#include "io/chunker.h"
#include "read/sink.h"

/* One worker's view. */
struct parser {
	struct sink sink;
	struct profile *profile; /* the sink's, for its names */
	const void *options;
	void *state;      /* this worker's; starts as zeros */
	void *file_state; /* for chunks: shared by the workers on this file; starts as zeros */
	void *shared;     /* for whole files: shared by every emit(); starts as zeros */

	struct chunk chunk;
	bool is_open; /* the chunk may stop inside a record, and no other worker is on its file */

	struct job job; /* with this worker's own notes */
	size_t file;
	bool failed;
	struct position failed_at;
	struct error error;

	/* The rest is the driver's. */
	struct source *source;
};

/* The file being read, at `line`; 0 stands for all of it. */
static inline struct position parser_position(const struct parser *parser, uint64_t line)
{
	return job_position(&parser->job, parser->file, line);
}

/*
 * sink_select() for the samples that start at `at` in the chunk. In a format without events, they
 * are of no event and no unit until then; that holds again with each chunk and file.
 */
struct file_event *parser_select(struct parser *parser, const char *at, struct span event,
                                 const struct unit *unit);

/* Says what the whole file turned out to hold, whatever was selected. `unit` may be NULL. */
void parser_declare(struct parser *parser, const struct unit *unit, enum columns columns);

/* True if the file comes through a pipe, whose writer may have been killed. */
bool parser_reads_pipe(const struct parser *parser);

/* Reports a bad line or record at `at`. Returns true if the parser is to skip it and go on. */
MUST_CHECK bool parser_bad(struct parser *parser, const char *at, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* The same for a cause that is already in `parser->error`. */
MUST_CHECK bool parser_bad_at_line(struct parser *parser, uint64_t line);

/* Ends even a lenient job, for the cause in `parser->error`. */
void parser_fail(struct parser *parser, uint64_t line);

/*
 * Says that a line of the chunk is no part of a record. If the file turns out to have no record,
 * that is an error, which quotes the first such line that `tells_why` the tracer failed, else the
 * first.
 */
void parser_skip_line(struct parser *parser, struct span line, bool tells_why);

/* Says that the file was recorded with source lines, whether or not any frame has one. */
static inline void parser_has_lines(struct parser *parser)
{
	parser->sink.found |= KNOWS_LINE;
}

/* Says that the file cannot answer the options that need these KNOWS_ bits. */
static inline void parser_lacks(struct parser *parser, unsigned knows)
{
	parser->sink.missed |= knows;
}

/* Counts something that the user should hear of. */
void parser_note(struct parser *parser, const char *at, const char *what, uint64_t count);

#endif
