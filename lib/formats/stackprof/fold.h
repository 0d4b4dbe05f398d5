/* Turns dumps into stacks of names. */
#ifndef FORMATS_STACKPROF_FOLD_H
#define FORMATS_STACKPROF_FOLD_H

#include "formats/stackprof/clean.h"
#include "formats/table.h"
#include "profile/profile.h"

/* The options of stackprof_format. */
struct fold_options {
	struct clean_rules rules;
	bool by_time; /* weigh in microseconds, not samples */
	bool lines;
	struct dump *kept; /* if not NULL, this empty dump receives the one file, whole, and no
	                      stacks are added */
};

#endif
