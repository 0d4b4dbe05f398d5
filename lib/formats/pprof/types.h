/* Sample types: choosing a column, and converting between units. */
#ifndef FORMATS_PPROF_TYPES_H
#define FORMATS_PPROF_TYPES_H

#include "formats/pprof/decode.h"
#include "profile/unit.h"

#define NO_COLUMN SIZE_MAX

/* A value in the new unit, as a weight in the finer one. */
static inline weight conversion_apply(struct conversion conversion, int64_t value)
{
	return conversion.new_factor == 1
	               ? WEIGHT(value)
	               : weight_scale(WEIGHT(value), conversion.new_factor, 1, ROUND_NEAREST);
}

/* True if one is a time and the other a size. */
bool units_conflict(struct span a, struct span b);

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
	const char *first_file;
	struct buffer name, unit; /* the finest unit so far */
};

/* Finds the column in the next profile. The first profile decides which it is. */
MUST_CHECK bool column_find(struct column *column, const Wire__Profile *wire, const char *file,
                            size_t *index, struct conversion *conversion, struct error *error);

void column_release(struct column *column);

#endif
