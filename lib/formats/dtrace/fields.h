/*
 * The keys and values on one line. DTrace prints a string or a symbol as "  %-50s", an integer key
 * as " %3d", " %5d", " %8d" or " %16lld", and a value as " %16lld". What is too long for its column
 * pushes the rest to the right, so a line cannot always be split without knowing what it holds.
 */
#ifndef FORMATS_DTRACE_FIELDS_H
#define FORMATS_DTRACE_FIELDS_H

#include "base/span.h"

/* The columns in which a string starts and ends, and the width of a value. */
#define STRING_INDENT 2
#define STRING_END 52
#define VALUE_WIDTH 17

#define MOST_FIELDS 31

enum field {
	FIELD_STRING,
	FIELD_NARROW, /* an integer key of up to 32 bits */
	FIELD_WIDE,   /* a value, or a 64-bit key */
	/* A printa() format has no fixed columns. */
	FIELD_FREE_KEY, /* a whole line */
	FIELD_FREE_VALUE,
};

/* Splits `line` into `count` fields of these kinds. Returns false if it holds anything else. */
MUST_CHECK bool fields_split(struct span line, const uint8_t *kinds, size_t count,
                             struct span *fields);

/*
 * The likeliest kinds of the fields of `line`, by DTrace's own columns. Returns their number: 0 if
 * the line is not in those columns, and MOST_FIELDS + 1 if there are too many.
 */
size_t fields_guess(struct span line, uint8_t kinds[MOST_FIELDS + 1]);

/* The number of words in `line` if all are integers, and otherwise 0. */
size_t fields_count_integers(struct span line);

/* True if `line` starts with a string that ends in the padding of its column. */
bool fields_are_padded(struct span line);

/* True if `line` ends in an integer that is set off by two blanks or more. */
bool fields_end_in_column(struct span line);

/* True for digits, with or without a minus. */
bool field_is_integer(struct span word);

struct span fields_last_word(struct span text);

/* The width of a run of blanks and tabs at the start of a line. */
size_t fields_blank_width(struct span blanks);

#endif
