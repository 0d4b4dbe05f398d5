/* Merges folded text that is already in order as a stream, in constant memory. */
#ifndef OPS_SORTED_H
#define OPS_SORTED_H

#include "base/weight.h"
#include "io/output.h"
#include "read/job.h"

/* A sorted input: one of the job's files, or a part of a temporary one that we wrote. */
struct run {
	size_t file; /* SIZE_MAX for a part */
	int fd;
	uint64_t offset, size;
};

struct sorted_merge {
	const struct job *job;
	bool label_files;
	bool is_final;                 /* sums must fit an int64, as partial ones need not */
	weight numerator, denominator; /* scale the sums, unless they are 0 */
};

/*
 * Merges runs, which are all open at once, into `output`; NULL only checks that it can be done.
 * Fails on disorder, and may have written by then.
 */
MUST_CHECK bool sorted_merge(const struct sorted_merge *merge, const struct run *runs, size_t count,
                             struct output *output, struct error *error);

#endif
