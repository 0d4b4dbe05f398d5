/*
 * Turns the text of stacks into frames, and adds them to a sink. A stack usually starts as the
 * one before it does, so only the rest is split, and the new names of many stacks are looked up
 * together.
 */
#ifndef FORMATS_FOLDED_STACKS_H
#define FORMATS_FOLDED_STACKS_H

#include "base/scan.h"
#include "profile/name_cache.h"
#include "read/sink.h"

struct waiting_stack {
	weight value;
	uint32_t kept;  /* the length of the prefix shared with the previous stack */
	uint32_t added; /* the frames after that */
	bool stays_apart;
};

/* All zeros is ready for use. */
struct stack_reader {
	struct sink *sink;
	struct span last;     /* the text of the last stack */
	ARRAY(uint32_t) ends; /* where each of its frames but the leaf has its `;` */

	/* While the stacks come in order, none can be equal to another, and none is looked up. */
	bool is_out_of_order;
	struct buffer last_of_chunk;

	ARRAY(struct waiting_stack) waiting;
	struct spans names;   /* their added frames */
	struct frames found;  /* for those */
	struct frames frames; /* of the stack last added to the sink */
	struct name_cache cache;
};

/* Starts on a chunk. */
void stack_reader_start(struct stack_reader *reader, struct sink *sink);

/* How many bytes at the start of `text`, which has slack for scanning, are as in the last stack. */
static inline size_t stack_reader_match(const struct stack_reader *reader, struct span text)
{
	return scan.common_prefix(text.data, reader->last.data, MIN(text.size, reader->last.size));
}

/*
 * Adds a stack that has no CR, and of which `matched` bytes match. It must last until the chunk
 * ends. One that `stays_apart` is not summed with an equal one before the profile is sorted.
 */
void stack_reader_add(struct stack_reader *reader, struct span stack, size_t matched, weight value,
                      bool stays_apart);

/* Ends the chunk. */
void stack_reader_finish(struct stack_reader *reader);

void stack_reader_release(struct stack_reader *reader);

#endif
