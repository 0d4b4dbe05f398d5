/* Cuts a stream into JFR chunks. */
#ifndef FORMATS_JFR_FEED_H
#define FORMATS_JFR_FEED_H

#include "io/input.h"

#define JFR_HEADER_SIZE 68
#define JFR_DAMAGED "; the file is damaged, so copy or record it again"

/* A chunk as it is stored. */
struct jfr_bytes {
	struct buffer bytes; /* with the header, and with slack for a cursor */
	uint64_t start;      /* in the file */
	uint64_t metadata_offset, ticks_per_second;
	int64_t start_time, duration; /* in nanoseconds; the start counts from 1970 */
	int64_t start_ticks;
};

/* Set `input`, and zero the rest. */
struct jfr_feed {
	struct input *input;
	struct buffer ahead; /* has been read, but not taken */
	uint64_t offset;     /* of that */
	bool is_adrift; /* the last chunk was unfinished, so other bytes may precede the next */
	uint64_t unfinished; /* chunks that were taken as of their last flush */
	uint64_t unreadable; /* chunks that were never flushed, and were passed over */
};

/* Reads the next chunk, whose size is 0 at the end. `chunk->start` is set even on failure. */
MUST_CHECK bool jfr_feed_take(struct jfr_feed *feed, struct jfr_bytes *chunk, struct error *error);

void jfr_feed_release(struct jfr_feed *feed);

#endif
