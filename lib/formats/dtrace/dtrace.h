/* Aggregations as DTrace prints them. */
#ifndef FORMATS_DTRACE_DTRACE_H
#define FORMATS_DTRACE_DTRACE_H

#include "read/parser.h"

struct dtrace_options {
	uint64_t value; /* which of a record's values is its weight, from 1 */
	bool offsets, user_first;
};

/* Its options are a `struct dtrace_options`. */
extern const struct text_format dtrace_format;

#endif
