/*
 * What a format provides. It knows its own grammar and nothing else. The driver in read/reader.h
 * opens, decompresses and probes files, skips bad ones, chooses events and reconciles units, and
 * the sink in read/sink.h applies the sample options.
 */
#ifndef READ_FORMAT_H
#define READ_FORMAT_H

#include "read/parser.h"
#include "read/probe.h"

/* A format whose files are read in chunks, on several threads. Most are text. */
struct chunked_format {
	size_t state_size, file_state_size;
	/* May be NULL. Looks at a file's first chunk before any of the file is parsed. */
	void (*start_file)(struct parser *parser);
	/*
	 * The length of a start of `text` that is sure to end with a record, and that can be parsed
	 * beside other chunks. 0 makes the chunk open instead.
	 */
	size_t (*cut)(const void *file_state, struct span text);
	/*
	 * For a binary format, in place of the two above: reads the next chunk into
	 * `parser->state`, under the file's lock. Returns false if there is none.
	 */
	bool (*read)(struct parser *parser, struct input *input);

	/* Parses `parser->chunk`, and returns how much it used, which matters if it is open. */
	size_t (*parse)(struct parser *parser);
	/* May be NULL. Called on each worker after its last chunk of a file. It may add samples. */
	void (*leave_file)(struct parser *parser);
	/* May be NULL. Called once all of a file has been parsed. */
	void (*finish_file)(struct parser *parser);
	/* May be NULL. Called when the profile is emptied, and at the end; leaves zeros. */
	void (*release_state)(void *state);

	/* May be NULL. Called when a file is closed. */
	void (*release_file_state)(void *state);

	/* For folded text alone. Called at the end, if the input turned out to be a diff. */
	void (*split_columns)(struct profile *profile);
};

/*
 * A format whose files are loaded side by side and then emitted one at a time, in order. Each step
 * that fails puts the cause in `parser->error`, without the file's name.
 */
struct file_format {
	size_t state_size, shared_size;
	/*
	 * Reads a file, which is not empty, into `parser->state`, on up to `parser->job.threads`
	 * threads. If it fails the file is bad, and may be skipped, so it may add samples only by
	 * the ids of their stacks. It may then set `*line`. The input stays open until emit()
	 * returns.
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

struct format {
	const struct probe *probe;
	const void *defaults;                 /* its options, if the plan gives none */
	const struct chunked_format *chunked; /* either this, */
	const struct file_format *whole;      /* or this */
	const struct format *twin; /* another form of the same input and options; may be NULL */
	const struct event_rules *events; /* NULL if a file holds only one thing */

	/* The KNOWS_ bits that its files can have. The driver refuses options that need more. */
	unsigned knows;
	const char *remedy; /* for a file that has less than that; may be NULL */
};

#endif
