/* The compressions that every input may have. Each is a stream of one or more members. */
#ifndef IO_CODEC_H
#define IO_CODEC_H

#include "base/error.h"

enum codec_step { CODEC_GOES_ON, CODEC_MEMBER_ENDS, CODEC_CORRUPT };

struct codec {
	const char *name;
	bool (*recognises)(struct span head);
	/* Returns `state` made ready for a new member, or a new state if it is NULL. */
	void *(*start)(void *state);
	/*
	 * Decompresses from `*stored`, which it advances, into `room`, and adds to `*got`. If it
	 * moves neither, it needs more input. For corrupt data it sets `*cause`.
	 */
	enum codec_step (*step)(void *state, struct span *stored, char *room, size_t size,
	                        size_t *got, const char **cause);
	void (*free)(void *state);
};

extern const struct codec gzip_codec, zstd_codec;

/* The codec of an input that starts with `head`, or NULL if it is not compressed. */
const struct codec *codec_of(struct span head);

#endif
