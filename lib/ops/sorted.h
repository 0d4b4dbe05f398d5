/* Merges folded text that is already in order as a stream, in constant memory. */
#ifndef OPS_SORTED_H
#define OPS_SORTED_H

#include "io/output.h"
#include "read/contents.h"

/* A sorted input: one of the job's files, or a part of a temporary one that we wrote. */
struct run {
	size_t file; /* SIZE_MAX for a part */
	int fd;
	uint64_t offset, size;
	uint32_t series; /* of the stacks in a part that was spilled */
	int64_t factor;  /* multiplies its weights */
	/* For a part that was merged from files: the size of its unit, or 0 if it has none. */
	int64_t unit_size;
};

/* What all the passes of a merge learn about the job's files. */
struct sorted_inputs {
	struct contents contents;
	struct agreement agreement;
};

struct sorted_merge {
	const struct job *job;
	struct sorted_inputs *inputs; /* NULL if no file is among the runs, or was */
	bool label_files;
	weight numerator, denominator; /* scale the sums, unless they are 0 */
	struct run *part;              /* the run being written; NULL for the final pass */
	struct unit unit;              /* for the final pass, if there are no `inputs` */
};

/*
 * Merges runs, which are all open at once, into `output`; NULL only checks that it can be done.
 * Fails on disorder, and may have written by then.
 */
MUST_CHECK bool sorted_merge(const struct sorted_merge *merge, const struct run *runs, size_t count,
                             struct output *output, struct error *error);

#endif
