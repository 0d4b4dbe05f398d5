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

/* Writes `bytes` as one gzip member, at a level from 1. The threads do not change the result. */
void gzip_write(struct span bytes, int level, unsigned threads, struct output *output);

#endif
