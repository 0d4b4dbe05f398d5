/* Weights by line of source. A line counts once in a stack, however often it recurs. */
#ifndef OPS_LISTING_H
#define OPS_LISTING_H

#include "base/pattern.h"
#include "ops/rank.h"

struct listed_line {
	struct function_weights weights;
	int64_t number;
	uint32_t function; /* only while they are gathered */
};

/* The part of a function that is in one file. */
struct listed_function {
	struct span name, file;
	struct function_weights weights;
	const struct listed_line *lines; /* ascending; there is at least one */
	size_t line_count;
};

struct listing {
	ARRAY(struct listed_function) functions; /* by self, then by total, both descending */
	struct ranked_profile whole;
	weight placed; /* the self weight of all frames that have a position */
	bool has_positions;

	ARRAY(struct listed_line) lines;
	struct interner keys;
};

/* Lists the functions that match `pattern`, or all if that is NULL. It spoils the profile's stacks.
 */
MUST_CHECK bool listing_init(struct listing *listing, struct profile *profile,
                             struct pattern *pattern, struct error *error);

/* Keeps the first `count` functions, and puts them in the order of their names and files. */
void listing_sort_by_name(struct listing *listing, size_t count);

#endif
