/* Projects pprof profiles onto stacks of names. */
#ifndef FORMATS_PPROF_TO_FOLDED_H
#define FORMATS_PPROF_TO_FOLDED_H

#include "base/string_list.h"
#include "formats/pprof/types.h"
#include "formats/table.h"
#include "profile/profile.h"

/* The options of pprof_format. */
struct import_options {
	const char *preferred_type; /* is taken before the default, if it is there; may be NULL */
	bool lines;                 /* add the file and line to each frame */
	struct string_list label_roots; /* keys whose labels become root frames */
	struct string_list where;       /* KEY=VALUE; a sample must match one for each key */
};

/* Appends a line for each distinct sample type of the job's files, marking the default. */
MUST_CHECK bool pprof_list_types(const struct job *job, struct buffer *out, struct error *error);

#endif
