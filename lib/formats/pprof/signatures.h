/* Rules that name a kind of work from a stack, for the `signature` label. */
#ifndef FORMATS_PPROF_SIGNATURES_H
#define FORMATS_PPROF_SIGNATURES_H

#include "base/buffer.h"
#include "base/error.h"

struct signature_rule {
	uint64_t depth;
	struct span prefix, value;
};

/* All zeros has no rules. Values are borrowed from the text that was parsed. */
struct signatures {
	ARRAY(struct signature_rule) by_depth, by_prefix;
	struct span fallback; /* of no size if there is none */
};

/* Reads lines of `depth N VALUE`, `prefix TEXT VALUE` and `default VALUE`, parted by tabs. */
MUST_CHECK bool signatures_parse(struct signatures *signatures, struct span text, const char *file,
                                 struct error *error);

/* The first rule that fits, or NULL. */
const struct signature_rule *signatures_for_depth(const struct signatures *signatures,
                                                  size_t depth);
const struct signature_rule *signatures_for_function(const struct signatures *signatures,
                                                     struct span function);

void signatures_release(struct signatures *signatures);

#endif
