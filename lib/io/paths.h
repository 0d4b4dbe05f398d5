/* The list of files that a command line stands for. All zeros is an empty list. */
#ifndef IO_PATHS_H
#define IO_PATHS_H

#include "base/arena.h"
#include "io/input.h"

struct path {
	const char *name;
	uint64_t size;        /* when it was listed; 0 for a pipe */
	struct input *opened; /* left by path_peek() for path_open() */
};

/* Some files of a list, borrowed from it. */
struct files {
	struct path *paths;
	size_t count;
};

struct paths {
	ARRAY(struct path) list;
	struct arena names;
};

/*
 * Adds `operand`, which is borrowed, if it is "-" or a file. For a directory, adds the files below
 * it whose base name matches the glob `match` (all, if NULL), in byte order, without empty files,
 * dot files and links to directories; finding none is an error. A file that cannot be read fails
 * when it is opened.
 */
MUST_CHECK bool paths_add(struct paths *paths, const char *operand, const char *match,
                          struct error *error);

/* The sum of the sizes. */
uint64_t files_size(struct files files);

/* Opens the file for the caller, who closes it. NULL on failure. */
MUST_CHECK struct input *path_open(struct path *path, struct error *error);

/* As input_peek(), and empty on failure. The file stays open, so a pipe loses nothing. */
struct span path_peek(struct path *path, char room[INPUT_HEAD]);

#endif
