/* Sample types: choosing a column. */
#ifndef FORMATS_PPROF_TYPES_H
#define FORMATS_PPROF_TYPES_H

#include "formats/pprof/decode.h"
#include "profile/unit.h"

#define NO_COLUMN SIZE_MAX

/* The first column from `first` on whose type is `name`, or NO_COLUMN. */
size_t wire_find_column(const Wire__Profile *wire, struct span name, size_t first);

/* The profile's default type, else its last. */
size_t wire_default_column(const Wire__Profile *wire);

/* Appends "samples/count, cpu/nanoseconds". */
void wire_add_types(struct buffer *out, const Wire__Profile *wire);

/* The error for a `--type` that the profile lacks. Returns false. */
bool wire_fail_no_type(const Wire__Profile *wire, const char *name, struct error *error);

/* One column, followed through many profiles. Set the first two members and zero the rest. */
struct column {
	const char *wanted;    /* must be there; NULL for any */
	const char *preferred; /* is taken before the default, if it is there; may be NULL */
	bool has_name;
	struct buffer name; /* of the first profile's column; later ones give it if they can */
};

/* Finds the column in the next profile, and its unit. */
MUST_CHECK bool column_find(struct column *column, const Wire__Profile *wire, size_t *index,
                            struct unit *unit, struct error *error);

/*
 * Returns true, and suggests another type, if the column at `index` was not asked for and is all
 * zero although another is not. A heap profile's default is so once everything has been freed.
 */
bool column_advise(const struct column *column, const Wire__Profile *wire, size_t index,
                   struct error *advice);

void column_release(struct column *column);

#endif
