/* What a format gets to work with, and how it reports what it finds. */
#ifndef READ_PARSER_H
#define READ_PARSER_H

#include <stdatomic.h>

#include "io/chunker.h"
#include "read/ledger.h"

/* One worker's view. */
struct parser {
	struct profile *profile;
	const void *options;
	void *state;      /* this worker's; starts as zeros */
	void *file_state; /* for lines: shared by the workers on this file; starts as zeros */
	void *shared;     /* for whole files: shared by every emit(); starts as zeros */
	const struct string_list *wanted; /* the events or types that the user named */

	struct chunk chunk;
	bool is_open; /* the chunk may stop inside a record, and no other worker is on its file */

	struct job job; /* with this worker's own notes */
	size_t file;
	bool failed;
	struct position failed_at;
	struct error error;

	/* The rest is the driver's. */
	struct source *source;
	struct ledger_page page;
};

/* The file being read, at `line`; 0 stands for all of it. */
static inline struct position parser_position(const struct parser *parser, uint64_t line)
{
	return job_position(&parser->job, parser->file, line);
}

/*
 * Says which event the stacks that follow are samples of, and their unit. Until then they are of no
 * event and no unit; that holds again with each chunk and file. `at` points into the chunk, or is
 * NULL. The result is valid until the next call.
 */
struct series_use *parser_select(struct parser *parser, const char *at, struct span event,
                                 const struct unit *unit);

/*
 * Adds the stacks of `part`, which stand for this many `samples`, to the selected series, and
 * empties it. A whole file is first read into a profile of its own if it may turn out to be bad
 * after some of its stacks.
 */
void parser_take_stacks(struct parser *parser, struct profile *part, uint64_t samples);

/* Says what the whole file turned out to hold, whatever was selected. `unit` may be NULL. */
void parser_declare(struct parser *parser, const struct unit *unit, enum columns columns);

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

/* Counts something that the user should hear of. */
void parser_note(struct parser *parser, const char *at, const char *what, uint64_t count);

#endif
