/* Fits function names into a few columns, keeping the parts that tell them apart. */
#ifndef REPORT_SHORTEN_H
#define REPORT_SHORTEN_H

#include "base/arena.h"
#include "base/buffer.h"

/*
 * Appends `name` in at most `columns` of a fixed-width font, with an ellipsis wherever it was cut.
 * Template and parameter lists go first, then the module and namespaces; the function's own name
 * goes last. Nothing is escaped.
 */
void shorten_name(struct buffer *out, struct span name, size_t columns);

struct short_name {
	struct span name;
	size_t columns;    /* at least SHORT_NAME_LEAST_COLUMNS */
	struct span shown; /* the result: `name` itself, or bytes in the arena */
};

#define SHORT_NAME_LEAST_COLUMNS 20

/* Shortens the names of one table, so that those that differ still look different. */
void shorten_names(struct short_name *names, size_t count, struct arena *arena);

#endif
