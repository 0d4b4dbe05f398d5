/* A place in the lines of a text, and the parts of a record that can be taken from there. */
#ifndef FORMATS_DTRACE_CURSOR_H
#define FORMATS_DTRACE_CURSOR_H

#include "base/arena.h"
#include "formats/dtrace/layout.h"

/* All zeros is a cursor that can be started. It keeps its memory from one text to the next. */
struct cursor {
	const struct layout *layout;
	const char *text;
	ARRAY(uint32_t) ends; /* the offset of each line's LF */
	size_t at;            /* the next line, counted from 0 */
	bool follows_break;   /* what starts at `at` has a blank line or a banner above it */
	bool is_at_top;       /* nothing but text comes before `at` in the file */
	bool passed_aside;    /* set when one is skipped */
	bool passed_end;      /* set when a line past the last is asked for */
	bool keeps_offsets;

	struct record record; /* what has been taken */
	struct arena copies;  /* keys that the text does not hold in one piece */
	struct buffer scratch;
};

/* `text` must end in LF and have slack for scanning. */
void cursor_start(struct cursor *cursor, const struct layout *layout, struct span text);
void cursor_release(struct cursor *cursor);

/* Where a line starts; for the line after the last, where the text ends. */
static inline const char *cursor_position(const struct cursor *cursor, size_t line)
{
	return cursor->text + (line ? cursor->ends.items[line - 1] + 1 : 0);
}

/* Any line, by its number. */
struct dtrace_line cursor_line(struct cursor *cursor, size_t line);

/* Skips asides, and returns the line at the cursor. */
struct dtrace_line cursor_peek(struct cursor *cursor);

/* The line that comes `count` lines after the one at the cursor, leaving out asides. */
struct dtrace_line cursor_ahead(struct cursor *cursor, size_t count);

/* Skips blank lines too. */
struct dtrace_line cursor_skip_blanks(struct cursor *cursor);

/* True if the last line taken is a boundary of the layout. */
bool cursor_at_boundary(struct cursor *cursor);

/*
 * Takes the run of frames at the cursor as a stack of the record, which must have room for one.
 * Returns false if those lines are more likely a title.
 */
MUST_CHECK bool cursor_take_stack(struct cursor *cursor);

/*
 * Takes `first`, the line at the cursor, and those that continue a string with line breaks in it.
 * `awaits_string` says that a line of its own may start with a string next.
 */
struct span cursor_take_string_lines(struct cursor *cursor, const struct dtrace_line *first,
                                     bool awaits_string);

/* Takes the hex dump at the cursor as a key of the record. Returns false if it has no rows. */
MUST_CHECK bool cursor_take_dump(struct cursor *cursor);

/* Takes the table at the cursor and sums its counts. Returns what is wrong with it, or NULL. */
MUST_CHECK const char *cursor_take_histogram(struct cursor *cursor, weight *sum);

#endif
