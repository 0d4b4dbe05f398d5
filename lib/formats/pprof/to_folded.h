/* Projects pprof profiles onto stacks of names. */
#ifndef FORMATS_PPROF_TO_FOLDED_H
#define FORMATS_PPROF_TO_FOLDED_H

#include "base/string_list.h"
#include "formats/pprof/types.h"
#include "profile/profile.h"
#include "read/job.h"

struct import_options {
	bool lines;                     /* add the file and line to each frame */
	struct string_list label_roots; /* keys whose labels become root frames */
	struct string_list where;       /* KEY=VALUE; a sample must match one for each key */
};

/* Adds one column of the job's files to `profile`, leaving it unsorted. */
MUST_CHECK bool pprof_to_folded(const struct job *job, struct column *column,
                                const struct import_options *options, struct profile *profile,
                                struct error *error);

/* Appends a line for each distinct sample type of the job's files, marking the default. */
MUST_CHECK bool pprof_list_types(const struct job *job, struct buffer *out, struct error *error);

#endif
