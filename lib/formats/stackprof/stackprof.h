/* The raw dumps of Ruby's stackprof. */
#ifndef FORMATS_STACKPROF_STACKPROF_H
#define FORMATS_STACKPROF_STACKPROF_H

#include "formats/stackprof/clean.h"
#include "formats/table.h"

/* The options of stackprof_format. */
struct stackprof_options {
	struct clean_rules rules;
	struct dump
		*kept; /* may be NULL; an empty dump that gets the one file in place of the sink */
};

#endif
