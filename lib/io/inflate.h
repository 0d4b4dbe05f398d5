/* zlib's streaming decompressor, in spans. */
#ifndef IO_INFLATE_H
#define IO_INFLATE_H

#define ZLIB_CONST
#include <zlib.h>

#include "base/error.h"

#define GZIP_WINDOW (16 + MAX_WBITS)

/* Runs zlib once from `packed` to `room`, advances `packed`, adds to `*got`, and returns its
 * status. */
int inflate_some(z_stream *stream, struct span *packed, char *room, size_t size, size_t *got);

/* Says what a failing status means, given that there is no more input. Returns false. */
bool inflate_explain(const z_stream *stream, int status, struct error *error);

#endif
