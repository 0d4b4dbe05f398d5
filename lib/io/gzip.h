/* Gzip of whole buffers, with libdeflate, which is twice as fast as zlib at that. */
#ifndef IO_GZIP_H
#define IO_GZIP_H

#include "io/output.h"

#define GZIP_BEST_LEVEL 12

/* All zeros is ready for use. */
struct gunzip {
	struct libdeflate_decompressor *decompressor;
};

/*
 * Takes one gzip member from `packed` and appends its contents to `into`. Fails, having
 * stored little, if `into` would then pass `limit` bytes.
 */
MUST_CHECK bool gunzip_member(struct gunzip *gunzip, struct span *packed, struct buffer *into,
                              size_t limit, struct error *error);

void gunzip_release(struct gunzip *gunzip);

struct gzip_part {
	struct span bytes;
	int level; /* from 1 */
};

/* Writes the parts, of which there is at least one, as one gzip member. Threads do not change it.
 */
void gzip_write(const struct gzip_part *parts, size_t count, unsigned threads,
                struct output *output);

#endif
