/* What every reader is given: the inputs, how to treat bad ones, and where to leave notes. */
#ifndef READ_JOB_H
#define READ_JOB_H

#include "base/parallel.h"
#include "io/paths.h"
#include "profile/agreement.h"
#include "read/notes.h"

struct job {
	struct files files;
	size_t first_file; /* where they start among all inputs */
	unsigned threads;
	bool lenient, allows_empty;
	struct notes *notes; /* for the user; a count of 0 makes one a plain warning */
};

struct position job_position(const struct job *job, size_t file, uint64_t line);

/* Puts the position before the cause in `error`. Returns false. */
bool position_blame(struct position position, struct error *error);

/* Runs a pipeline over parts of the job, on threads only if they are worth starting. */
MUST_CHECK bool job_run(const struct job *job, struct pipeline pipeline);

/* The job for `count` of its files, from `first`. */
struct job job_part(const struct job *job, size_t first, size_t count);

/* For a fault of the input as a whole: names the file, if there is only one. Returns false. */
bool job_blame(const struct job *job, struct error *error);

/* For when every file was empty or skipped. Fails, unless the job allows that. */
MUST_CHECK bool job_accept_no_input(const struct job *job, struct error *error);

/* Leaves a note for the user. One with the same text is shown once, at its first position. */
void job_warn(const struct job *job, struct position position, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* Adds to the count in a note about `what`. */
void job_count(const struct job *job, struct position position, const char *what, uint64_t count);

/* The unit that the inputs of `agreement` have together. Leaves a note if it is mixed. */
struct unit job_agreed_unit(const struct job *job, const struct agreement *agreement);

/*
 * Deals with bad input, whose cause is in `error`. A lenient job notes it and returns true.
 * A position with no line skips the file. Otherwise, and for a shortage, the position is put before
 * the cause, and the result is false.
 */
MUST_CHECK bool job_skip(const struct job *job, struct position position, struct error *error);

#endif
