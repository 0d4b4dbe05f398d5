/* The steps of reading pprof files that do not depend on what is made of them. */
#ifndef FORMATS_PPROF_READER_H
#define FORMATS_PPROF_READER_H

#include "formats/pprof/stream.h"
#include "formats/table.h"

/*
 * Uses a profile, which it may change and which is valid during the call. Its errors need not name
 * the input. They end the job even if it is lenient: a good file that does not fit the others is no
 * file to skip.
 */
typedef bool pprof_consumer(void *context, Wire__Profile *wire, struct position position,
                            struct error *error);

struct pprof_visitor {
	pprof_consumer *consume;
	void *context;
};

/* Adds no stacks, but passes each profile that has sample types to its options, a pprof_visitor. */
extern const struct format pprof_visiting_format;

/* Reads the job's files in that way, in order and never two at once. */
MUST_CHECK bool pprof_read(const struct job *job, pprof_consumer *consume, void *context,
                           struct error *error);

/* The state, load() and release_state() of any file_format for pprof, and its emit()'s work. */
struct pprof_file {
	struct pprof_stream stream;
	Wire__Profile *first;
};

bool pprof_load(struct parser *parser, struct input *input, uint64_t *line);
void pprof_file_release(void *state);
MUST_CHECK bool pprof_visit(struct parser *parser, struct pprof_visitor visitor);

#endif
