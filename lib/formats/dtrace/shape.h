/* The shape that the records of one aggregation share, and what it tells of where they end. */
#ifndef FORMATS_DTRACE_SHAPE_H
#define FORMATS_DTRACE_SHAPE_H

#include "formats/dtrace/line.h"

/* The masks have a bit for each key. */
struct keys {
	unsigned count;
	uint64_t strings, wide;
};

struct shape {
	struct keys before, after; /* on lines of their own, and on the line of the values */
	unsigned values;           /* 0 for a histogram */
	bool has_stack, has_narrow_value;
	size_t indent;
};

/* `keys` with the first `count` fields of `line` after them. */
struct keys keys_with(struct keys keys, const struct dtrace_line *line, unsigned count);

/* True if `all` begins with `start`. */
bool keys_start(struct keys all, struct keys start);

bool keys_equal(struct keys a, struct keys b);

/*
 * Before an empty stack, a 64-bit key looks just like a value, and a trimmed string like a title.
 * The line after the first record that has frames tells how records start.
 */
struct keys dtrace_guess_leading_keys(struct span text);

/* Cuts after a line that is sure to end a record, whatever came before it. */
size_t dtrace_cut(const struct shape *shape, struct span text);

#endif
