/* Reads line-based inputs on several threads: opening, gunzip, chunks and joining, for any format.
 */
#ifndef READ_READER_H
#define READ_READER_H

#include "read/parser.h"

struct read_plan {
	const struct text_format *format;
	const void *options;
	size_t chunk_size; /* 0 for the usual; tests set it to move the cuts */

	/*
	 * May be NULL. Called between chunks with one of `workers` partial profiles, which it may
	 * empty to save memory.
	 */
	bool (*relieve)(void *context, struct profile *part, unsigned workers, struct error *error);
	void *relief_context;

	struct tallies *events; /* may be NULL; receives the events that the format counted */
};

/*
 * Adds the job's files to `profile`, leaving it unsorted. The result, the notes and which error is
 * reported (the first in the input) do not depend on the threads.
 */
MUST_CHECK bool read_text(const struct job *job, const struct read_plan *plan,
                          struct profile *profile, struct error *error);

#endif
