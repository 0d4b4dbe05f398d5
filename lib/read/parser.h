/*
 * What a line-based format provides, and what it gets to work with. A format knows its grammar and
 * where its text may be cut; format/reader.h does the rest.
 */
#ifndef READ_PARSER_H
#define READ_PARSER_H

#include <stdatomic.h>

#include "io/chunker.h"
#include "profile/profile.h"
#include "read/job.h"
#include "read/sniff.h"

/* One worker's view. */
struct parser {
	struct profile *profile;
	const void *options;
	void *state;      /* this worker's; starts as zeros */
	void *file_state; /* shared by the workers on this file; starts as zeros */
	struct chunk chunk;
	bool is_open; /* the chunk may stop inside a record, and no other of its file is being read
	               */
	struct tallies events;

	struct job job; /* with this worker's own notes */
	size_t file;
	bool failed;
	struct position failed_at;
	struct error error;
};

struct text_format {
	enum format_kind kind;
	size_t state_size, file_state_size;
	/*
	 * The length of a start of `text` that is sure to end with a record, and that can be parsed
	 * beside other chunks. 0 makes the chunk open instead.
	 */
	size_t (*cut)(const void *file_state, struct span text);
	/* Parses `parser->chunk`, and returns how much it used, which matters if it is open. */
	size_t (*parse)(struct parser *parser);
	/* May be NULL. Called once all of a file has been parsed. */
	void (*finish_file)(struct parser *parser);
	/* May be NULL. Called when the profile is emptied, and at the end; leaves zeros. */
	void (*release_state)(void *state);
};

/* Reports a bad line or record at `at`. True if the parser is to skip it and go on. */
MUST_CHECK bool parser_bad(struct parser *parser, const char *at, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* The same for a cause already in `parser->error`; `line` is 0 for a whole file. */
MUST_CHECK bool parser_bad_at_line(struct parser *parser, uint64_t line);

/* Counts something that the user should hear of. */
void parser_note(struct parser *parser, const char *at, const char *what, uint64_t count);

/* Counts a sample of `event`, whose tally is returned. */
struct tally *parser_count_event(struct parser *parser, const char *at, struct span event);

#endif
