/* Finds and reads the source files that a profile names. */
#ifndef IO_SOURCE_FILES_H
#define IO_SOURCE_FILES_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/interner.h"
#include "base/string_list.h"

struct source_file {
	struct buffer path; /* where it was found; empty if nowhere */
	struct buffer text;
	struct spans lines;
};

/* All zeros looks only at the recorded paths. */
struct source_files {
	struct string_list directories;
	struct interner names;
	ARRAY(struct source_file) files;
};

/* Fails unless each of the directories is one. */
MUST_CHECK bool source_files_check(const struct source_files *sources, struct error *error);

/*
 * The file with this recorded path or file: URL. It is looked for there, and then under each
 * directory by the longest end of the path that exists. The result is valid until the next call.
 */
const struct source_file *source_files_find(struct source_files *sources, struct span recorded);

#endif
