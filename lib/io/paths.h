/* The list of files that a command line stands for. All zeros is an empty list. */
#ifndef IO_PATHS_H
#define IO_PATHS_H

#include "base/arena.h"
#include "base/string_list.h"
#include "io/input.h"

#define EMPTY_ADVICE "an earlier command may have failed (--allow-empty accepts empty input)"

struct path {
	const char *name;
	uint64_t size;  /* when it was listed; 0 for anything but a regular file */
	bool is_stream; /* it is no regular file, and so can be read only once */
	bool is_bundle; /* it is a directory that holds one recording of perf */
	int failure;    /* an errno value, if the walk could not read this part of a directory */
};

/* Some files of a list, borrowed from it. */
struct files {
	struct path *paths;
	size_t count;
};

struct paths {
	struct string_list
		matches;    /* globs for base names; a walk takes all files if there are none */
	const char *output; /* a file that no walk may find; may be NULL */
	bool takes_empty;   /* a walk lists empty files too */
	bool allows_empty;  /* a walk may find nothing but empty files */
	ARRAY(struct path) list;
	struct arena names;
};

/*
 * Adds `operand`, which is borrowed, if it is "-" or a file. For a directory, adds the matching
 * files below it in byte order, without empty files, dot files and links to directories; finding
 * none is an error. A directory that is one recording counts as a file. Whatever cannot be read is
 * listed too, and fails when it is opened.
 */
MUST_CHECK bool paths_add(struct paths *paths, const char *operand, struct error *error);

/* The sum of the sizes. */
uint64_t files_size(struct files files);

/* Opens the file for the caller, who closes it. Returns NULL on failure. */
MUST_CHECK struct input *path_open(const struct path *path, struct error *error);

#endif
