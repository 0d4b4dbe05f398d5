/* What one line of DTrace's output is, seen by itself. */
#ifndef FORMATS_DTRACE_LINE_H
#define FORMATS_DTRACE_LINE_H

#include "base/weight.h"

#define DTRACE_MOST_FIELDS 32
#define DTRACE_HISTOGRAM_MARK SPAN("- Distribution -")

enum dtrace_kind {
	DTRACE_END, /* there is no line */
	DTRACE_BLANK,
	DTRACE_NOTICE,    /* dtrace: ... */
	DTRACE_BANNER,    /* the CPU ID FUNCTION:NAME heading, or a probe's line under it */
	DTRACE_HISTOGRAM, /* the heading of a quantize() table */
	DTRACE_FIELDS,    /* keys, values, or both */
	DTRACE_TEXT,      /* a frame, a title, or a string key that has lost its padding */
};

struct dtrace_line {
	enum dtrace_kind kind;
	struct span whole, text; /* as it stands, and trimmed */
	size_t indent;           /* in columns */

	/* For DTRACE_FIELDS. The masks have a bit for each field. */
	unsigned count;
	uint64_t strings, wide; /* wide integers are values or 64-bit keys */
	unsigned values;        /* the wide integers at the end */
	bool ends_in_number;
	struct span fields[DTRACE_MOST_FIELDS];
};

void dtrace_read_line(struct span whole, struct dtrace_line *line);

/* Reads the line as keys and values, whatever it looked like. */
void dtrace_read_fields(struct dtrace_line *line);

/*
 * The next line that is no notice. A histogram starts with a line break, so after an empty stack it
 * counts as next. In an open chunk, a last blank line tells nothing yet.
 */
void dtrace_peek(struct span rest, bool is_open, struct dtrace_line *line);

/* True for `[ text ]`, which a helper prints below a frame. */
bool dtrace_is_annotation(struct span text);

/* True for a line that is a frame wherever it stands. */
bool dtrace_is_frame(const struct dtrace_line *line);

/* True if both lines have the same kinds of field, and end in values. */
bool dtrace_are_rows(const struct dtrace_line *a, const struct dtrace_line *b);

/* True for module`symbol and for addresses; a helper's frames can be any text. */
bool dtrace_is_symbol(struct span text);

/* Reads the count of a row of a quantize() table. */
MUST_CHECK bool dtrace_histogram_row(struct span text, weight *count);

/* How many records a notice says were dropped. */
uint64_t dtrace_drops(struct span notice);

#endif
