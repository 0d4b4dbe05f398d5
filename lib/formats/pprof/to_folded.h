/* Projects pprof profiles onto stacks of names. */
#ifndef FORMATS_PPROF_TO_FOLDED_H
#define FORMATS_PPROF_TO_FOLDED_H

#include "formats/pprof/labels.h"
#include "formats/table.h"

/* The options of pprof_format. */
struct import_options {
	const char *preferred_type; /* is taken before the default, if it is there; may be NULL */
	struct label_options labels;
	struct error *advice; /* gets any advice of column_advise(); may be NULL */
};

#endif
