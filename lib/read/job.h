/* What every reader is given: the inputs, how to treat bad ones, and where to leave notes. */
#ifndef READ_JOB_H
#define READ_JOB_H

#include "base/parallel.h"
#include "io/paths.h"
#include "read/tally.h"

#define NOTE_BAD_LINES "bad lines or records skipped"
#define NOTE_BAD_FILES "bad files skipped"

struct job {
	struct files files;
	size_t first_file; /* where they start among all inputs */
	unsigned threads;
	bool lenient;
	struct tallies *notes; /* for the user; a count of 0 makes one a plain warning */
};

struct position job_position(const struct job *job, size_t file, uint64_t line);

/* Runs a pipeline that reads the job's files, on threads only if they are worth starting. */
MUST_CHECK bool job_run(const struct job *job, struct pipeline pipeline);

/* The job for `count` of its files, from `first`. */
struct job job_part(const struct job *job, size_t first, size_t count);

/* For a fault of the input as a whole: names the file, if there is only one. Returns false. */
bool job_blame(const struct job *job, struct error *error);

void job_warn(const struct job *job, struct position position, const char *message);

/*
 * Deals with bad input, whose cause is in `error`. A lenient job notes it and returns true.
 * Otherwise the position is put before the cause, and the result is false.
 */
MUST_CHECK bool job_skip(const struct job *job, struct position position, struct error *error);

/* As job_skip() for a whole file. `line` is named only if the file is refused. */
MUST_CHECK bool job_skip_file(const struct job *job, size_t file, uint64_t line,
                              struct error *error);

#endif
