/* Sample types: choosing a column. */
#ifndef FORMATS_PPROF_TYPES_H
#define FORMATS_PPROF_TYPES_H

#include "formats/pprof/decode.h"
#include "read/events.h"

#define NO_COLUMN SIZE_MAX

/* The first column from `first` on whose type is `name`, or NO_COLUMN. */
size_t wire_find_column(const Wire__Profile *wire, struct span name, size_t first);

/* The profile's default type, else its last. */
size_t wire_default_column(const Wire__Profile *wire);

/* Appends "samples/count, cpu/nanoseconds". */
void wire_add_types(struct buffer *out, const Wire__Profile *wire);

/* One column, followed through many profiles. Later ones give the first one's if they can. */
struct column {
	struct event_chooser chooser;
	const char *preferred;
	struct events types; /* of the last profile */

	/* The column in that profile. */
	const struct event *found; /* NULL before the first */
	size_t index;
};

/* The type called `preferred`, which may be NULL, is taken before a profile's own default. */
void column_init(struct column *column, const struct sample_options *options,
                 const char *preferred);

/* Finds the column in the next profile. */
MUST_CHECK bool column_find(struct column *column, const Wire__Profile *wire, struct error *error);

/*
 * Returns true, and suggests another type, if the column was not asked for and is all zero although
 * another is not. A heap profile's default is so once everything has been freed.
 */
bool column_advise(const struct column *column, const Wire__Profile *wire, struct error *advice);

void column_release(struct column *column);

#endif
