/* Temporary files that do not outlive the process. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "base/span.h"

/* $TMPDIR, or /tmp. */
const char *temporary_directory(void);

/* A file there that has no name, so that it goes however the process ends. On failure, returns -1
 * and sets errno. */
int temporary_open_unnamed(void);

/*
 * A hidden file in the directory of `target`, to take its place. There is one at a time, and a
 * signal that ends the process removes it. On failure, returns -1 and sets errno.
 */
int temporary_open_beside(const char *target);

/* Renames that file to `target`. On failure, returns false and sets errno. */
MUST_CHECK bool temporary_commit(const char *target);

/* Removes that file, if there is one. Safe in a signal handler. */
void temporary_discard(void);

#endif
