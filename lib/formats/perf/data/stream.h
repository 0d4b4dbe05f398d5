/* The records of one file or pipe, as they are stored, with those of `perf record -z` unpacked. */
#ifndef FORMATS_PERF_DATA_STREAM_H
#define FORMATS_PERF_DATA_STREAM_H

#include "formats/perf/data/record.h"
#include "io/input.h"

#define PERF_MAGIC SPAN("PERFILE2")
#define PERF_JOINED "another recording follows it; give each as a file of its own"

/* Where records are: in a pipe, else in the file at a path, else in an open file. All is borrowed.
 */
struct origin {
	struct input *input;
	const char *path;
	int fd;
	uint64_t start, end;
	bool may_be_cut; /* nothing says where it should end */
};

/* Memory that holds records for as long as it has users. */
struct block {
	size_t users;
	struct block *next,
		**pool; /* where it goes when it has none; it is freed if that is NULL */
	char bytes[];
};

/* A block with one user and a copy of `bytes`. */
struct block *block_of(struct span bytes);

/* Adds a user. */
struct block *block_share(struct block *block);

/* Accepts NULL. */
void block_release(struct block *block);

void block_pool_release(struct block **pool);

/* The bytes of a block that are still to be read. */
struct window {
	struct block *block;
	struct span rest;
};

struct stream {
	struct origin origin; /* its start moves on */
	struct block **pool;
	struct window stored, unpacked;
	void *zstd;
	struct span packed; /* what is left of the last compressed record */
	bool is_unpacking;
	bool was_cut; /* it ended inside a record, as it may */
};

void stream_init(struct stream *stream, struct origin origin, struct block **pool);

/*
 * Sets `record->rest` to the next record, or to nothing at the end. To keep it beyond the next
 * call, become a user of its block.
 */
MUST_CHECK bool stream_next(struct stream *stream, struct window *record, struct error *error);

void stream_release(struct stream *stream);

#endif
