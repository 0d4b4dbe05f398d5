/* Matches the sample types and periods of profiles that are merged, and converts their units. */
#ifndef FORMATS_PPROF_COLUMNS_H
#define FORMATS_PPROF_COLUMNS_H

#include "base/string_list.h"
#include "formats/pprof/decode.h"
#include "formats/pprof/model.h"

/* Where a column of the result is in the profile being added. */
struct source_column {
	size_t index;
	int64_t factor;
};

/* Set the first two members, and zero the rest. */
struct column_matcher {
	struct pprof *pprof;              /* the result */
	const struct string_list *wanted; /* the types to keep; empty for all */
	const char *first_file, *period_file;
	bool periods_differ;
	const Wire__Profile *wire;
	ARRAY(struct source_column) columns;
};

/*
 * Fills `columns` for the next profile, which is in `file`, and brings the result's types, values
 * and period up to date. The first profile gives the types.
 */
MUST_CHECK bool columns_match(struct column_matcher *matcher, const Wire__Profile *wire,
                              const char *file, struct error *error);

/* Releases the matcher. If the profiles' period types differed, the result loses its period. */
void columns_finish(struct column_matcher *matcher);

#endif
