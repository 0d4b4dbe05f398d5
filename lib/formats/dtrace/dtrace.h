/* Aggregations as DTrace prints them. */
#ifndef FORMATS_DTRACE_DTRACE_H
#define FORMATS_DTRACE_DTRACE_H

#include "formats/table.h"

/* The options of dtrace_format. */
struct dtrace_options {
	uint64_t value; /* which of a record's values is its weight, from 1; 0 if it must have only
	                   one */
	bool offsets, user_first;
};

#endif
