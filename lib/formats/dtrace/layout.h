/*
 * How the records of one aggregation are laid out. DTrace prints the keys and then the values with
 * nothing between them, and only a stack starts a new line. Every record of an aggregation so has
 * the same lines of fields, with frames and blank lines around them:
 *
 *   "  shop                                                  4242"   string, narrow integer
 *   "              kern`copyout+0x9"
 *   ""
 *   "              shop`main+0x40"
 *   "                3              900"                             two values
 */
#ifndef FORMATS_DTRACE_LAYOUT_H
#define FORMATS_DTRACE_LAYOUT_H

#include "formats/dtrace/fields.h"
#include "formats/dtrace/line.h"
#include "read/record.h"

/* One before each stack, and one after the last. */
#define MOST_FIELD_LINES (RECORD_MOST_STACKS + 1)

struct field_line {
	uint8_t count, kinds[MOST_FIELDS];
};

/* What is unused is zero, so that two shapes can be compared as bytes. */
struct shape {
	struct field_line lines[MOST_FIELD_LINES];
	uint8_t line_count;
	uint8_t values; /* how many fields at the end are values; 0 if a histogram follows */
	bool has_stack;
	bool leads; /* the first line comes before any frame */
};

struct layout {
	bool has_shape;
	struct shape shape;
	size_t indent; /* of frames */
	/* Set if frames are indented no further than keys, and some are a helper's free text. */
	bool has_helpers;
};

/* True if the shape needs a printa() format. */
bool shape_is_free(const struct shape *shape);

/* The lines around the one at BOUNDARY_LINE. */
#define BOUNDARY_LINE 2
#define BOUNDARY_WINDOW 5

/*
 * True if a record ends with the line in the middle of `window`, whatever came before. Nothing is
 * ever read across such a line, so a file gives the same result if it is cut there.
 */
bool layout_is_boundary(const struct layout *layout, const struct dtrace_line *window);

/* The size of `text` up to its last boundary, or 0. */
size_t layout_cut(const struct layout *layout, struct span text);

#endif
