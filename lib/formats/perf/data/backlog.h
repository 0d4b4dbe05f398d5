/*
 * One worker's samples whose stacks are located, but not yet named. Reading a module's names takes
 * long, so a worker that finds another at that task goes on with more samples instead of waiting.
 */
#ifndef FORMATS_PERF_DATA_BACKLOG_H
#define FORMATS_PERF_DATA_BACKLOG_H

#include "formats/perf/data/stack.h"

struct backlog {
	struct locations locations;
	ARRAY(struct located_sample) samples;
	struct frames stacks; /* the locations of all of them */

	ARRAY(struct task_names) tasks;
	ARRAY(struct flawed_count) flawed; /* by module */
	uint64_t ends[STACK_END_COUNT], added;
	struct frames frames;
	struct buffer name;
};

void backlog_init(struct backlog *backlog, const struct modules *modules);

/* Locates the stacks of a batch. Times count from `start`. */
void backlog_add(struct backlog *backlog, const struct sample_batch *batch,
                 enum processor processor, uint64_t start);

/* Gives the samples to the parser's sink if they can be named now, or if it `must_finish`. */
void backlog_drain(struct backlog *backlog, struct parser *parser, bool must_finish);

/* Also adds to the `flawed_samples` of each module. */
void backlog_release(struct backlog *backlog);

#endif
