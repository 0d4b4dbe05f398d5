/* Writes whole buffers as gzip, with libdeflate, which is twice as fast as zlib at that. */
#ifndef IO_GZIP_H
#define IO_GZIP_H

#include "io/output.h"

#define GZIP_BEST_LEVEL 12

struct gzip_part {
	struct span bytes;
	int level; /* from 1 */
};

/* Writes one or more parts as one gzip member, which is the same for any number of threads. */
void gzip_write(const struct gzip_part *parts, size_t count, unsigned threads,
                struct output *output);

#endif
