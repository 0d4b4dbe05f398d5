/*
 * The data for the strip of time, in two elements. `threads` has a name on each line, or none if
 * they are not known. `moments` is a list of numbers. For each slice and thread that has samples:
 *
 *	slices since the last, thread, number of rows; then for each row: code [count]
 *
 * Rows are those of data.h. Half of the code is the distance from the row before, or from 0. If the
 * code is odd, the count of grains that the row weighs follows; otherwise that is 1. A number is
 * written from its low end, five bits to a character from `?` up, with 32 added to all but the
 *last.
 */
#ifndef REPORT_FLAME_TIMES_H
#define REPORT_FLAME_TIMES_H

#include "io/output.h"
#include "read/moments.h"
#include "report/flame/layout.h"

struct times {
	const struct tree *tree;
	const struct moments *moments;
	weight grain; /* every weight is a multiple of this */

	uint32_t *rows; /* for each of the profile's stacks; NO_ID until a piece has it */
	uint32_t row_count;
	struct nodes path; /* from the root to the latest frames */
};

/* The moments must be settled. */
void times_init(struct times *times, const struct tree *tree, const struct moments *moments);

/* Takes every piece of a layout, in order. */
void times_add(struct times *times, const struct piece *piece);

/* Appends the `time` member of the settings, after a comma. Samples were kept only in `range`. */
void times_add_settings(const struct times *times, struct time_range range, struct buffer *out);

void times_write(const struct times *times, struct output *output);
void times_release(struct times *times);

#endif
