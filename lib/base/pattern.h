/* PCRE2 patterns over names, which may hold any bytes. A pattern serves one thread. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/buffer.h"
#include "base/error.h"

struct pattern;

/* NULL if `source` is no valid pattern. */
MUST_CHECK struct pattern *pattern_new(const char *source, struct error *error);

/* The same for a pattern that must match a whole name. `source` is not borrowed. */
MUST_CHECK struct pattern *pattern_new_whole(struct span source, struct error *error);

/* The same for sed's `s/RE/TEXT/FLAGS`, with any delimiter, \1 or $1, and the flags g and i. */
MUST_CHECK struct pattern *pattern_new_substitution(const char *command, struct error *error);

/* Both fail if PCRE2 gives up, as it does on runaway backtracking. */
MUST_CHECK bool pattern_test(struct pattern *pattern, struct span text, bool *matches,
                             struct error *error);
MUST_CHECK bool pattern_substitute(struct pattern *pattern, struct span text, struct buffer *result,
                                   struct error *error);

/* After a test of `text` that matched: the first group that took part, or else the whole match. */
struct span pattern_capture(const struct pattern *pattern, struct span text);

/* Accepts NULL. */
void pattern_free(struct pattern *pattern);

#endif
