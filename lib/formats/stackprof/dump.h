/* A stackprof dump. Its big arrays are held as runs of interned stacks, never as they were stored.
 */
#ifndef FORMATS_STACKPROF_DUMP_H
#define FORMATS_STACKPROF_DUMP_H

#include "base/buffer.h"
#include "base/interner.h"

struct dump_frame {
	int64_t id;
	bool is_defined;
	struct span name, file;
	int64_t line;
	struct span members; /* those to carry over, as JSON without the braces */
};

/* Consecutive samples of one stack. */
struct dump_run {
	uint32_t stack; /* an index into `sequences`: indexes of frames, root first */
	uint32_t lines; /* likewise: the line in each; NO_ID if they were not recorded or not wanted
	                 */
	int64_t count;
};

/* A number for each sample. */
struct dump_times {
	bool is_present;
	int64_t *items;
	size_t count, capacity;
};

struct dump_total {
	bool is_present;
	int64_t value;
};

/* All zeros is an empty dump. */
struct dump {
	struct buffer mode;
	struct dump_total interval, samples, gc_samples;
	int64_t period; /* microseconds for each sample, where the deltas do not say; set by its
	                   reader */
	struct interner ids;
	ARRAY(struct dump_frame) frames; /* by index in `ids` */
	struct interner sequences;
	ARRAY(struct dump_run) runs;
	int64_t recorded; /* samples in the runs */
	bool has_raw, has_lines;
	struct dump_times timestamps, deltas;
	struct buffer members; /* the others at the top, as JSON without the braces */
	struct arena arena;
};

struct sequence {
	const uint32_t *items;
	size_t count;
};

/* Empty for NO_ID. */
static inline struct sequence dump_sequence(const struct dump *dump, uint32_t index)
{
	struct span bytes = index == NO_ID ? SPAN("") : interner_get(&dump->sequences, index);

	return (struct sequence){ bytes.size ? (const void *)bytes.data : NULL,
		                  bytes.size / sizeof(uint32_t) };
}

/* The index of the frame with this id. A new one is not yet defined. */
uint32_t dump_frame_index(struct dump *dump, int64_t id);

void dump_release(struct dump *dump);

#endif
