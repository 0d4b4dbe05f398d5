/*
 * What a format provides. It knows its own grammar and nothing else: the driver in read/reader.h
 * opens, decompresses and probes files, skips bad ones, chooses events and reconciles units.
 */
#ifndef READ_FORMAT_H
#define READ_FORMAT_H

#include "read/parser.h"
#include "read/probe.h"

/* A format of lines, which is read in chunks on several threads. */
struct text_format {
	size_t state_size, file_state_size;
	/* May be NULL. Looks at a file's first chunk before any of the file is parsed. */
	void (*start_file)(struct parser *parser);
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

/*
 * A format whose files are loaded side by side and then emitted one at a time, in order. Each step
 * that fails puts the cause in `parser->error`, without the file's name.
 */
struct file_format {
	size_t state_size, shared_size;
	/*
	 * Reads a file, which is not empty, into `parser->state`, on up to `parser->job.threads`
	 * threads. If it fails the file is bad, and may be skipped, so it must have added nothing
	 * to the profile in a lenient job. It may then set `*line`. The input stays open until
	 * emit() returns.
	 */
	bool (*load)(struct parser *parser, struct input *input, uint64_t *line);
	/* May be NULL. A failure here ends even a lenient job: the file does not fit the others. */
	bool (*emit)(struct parser *parser);
	/* May be NULL. Called with the shared state once every file has been read. */
	bool (*finish)(const struct job *job, const void *options, void *shared,
	               struct error *error);
	/* Both may be NULL. Called at the end. */
	void (*release_state)(void *state);
	void (*release_shared)(void *shared);
};

/* For a format that mixes the samples of several events, of which the driver keeps some. */
struct event_rules {
	const char *noun; /* "event" or "map" */
	/* How well `event` fits a name that the user gave: 0 for not at all, and more for better.
	 */
	int (*closeness)(struct span event, struct span wanted);
	/* May be NULL. True if two names are parts of one event, whose samples are added. */
	bool (*is_same)(struct span a, struct span b);
};

struct format {
	const struct probe *probe;
	const void *defaults;             /* its options, if the plan gives none */
	const struct text_format *lines;  /* either this, */
	const struct file_format *whole;  /* or this */
	const struct event_rules *events; /* may be NULL */
	bool chooses_type;                /* it heeds `parser->wanted` by itself */
};

#endif
