/* Rules that name a kind of work from a stack, for the `signature` label. */
#ifndef FORMATS_PPROF_SIGNATURES_H
#define FORMATS_PPROF_SIGNATURES_H

#include "base/error.h"
#include "base/interner.h"

struct depth_rule {
	uint64_t depth;
	uint32_t value;
};

struct prefix_rule {
	struct span prefix;
	uint32_t value;
	uint32_t order;   /* among the rules of the file */
	uint32_t shorter; /* the rule with the longest prefix that this one starts with, or NO_ID */
};

/* All zeros has no rules. A value is one more than an index into `values`, and 0 is none. */
struct signatures {
	struct interner values;
	ARRAY(struct depth_rule) by_depth;   /* deepest first, without those that can never apply */
	ARRAY(struct prefix_rule) by_prefix; /* in byte order */
	uint32_t fallback;
};

/*
 * Reads lines of `depth N VALUE`, `prefix TEXT VALUE` and `default VALUE`, with tabs between the
 * fields. The rules borrow from `text`.
 */
MUST_CHECK bool signatures_parse(struct signatures *signatures, struct span text, const char *file,
                                 struct error *error);

/* The value of the first rule in the file that fits. */
uint32_t signatures_for_depth(const struct signatures *signatures, size_t depth);
uint32_t signatures_for_function(const struct signatures *signatures, struct span function);

void signatures_release(struct signatures *signatures);

#endif
