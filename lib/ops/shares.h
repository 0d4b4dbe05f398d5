/* A profile reduced to the share of its weight that each key has, for comparing it with others. */
#ifndef OPS_SHARES_H
#define OPS_SHARES_H

#include "base/string_list.h"
#include "profile/profile.h"
#include "read/reader.h"

enum share_key { BY_SITE, BY_SELF, BY_FUNCTION_TOTAL, BY_STACK, BY_CALL };

/* The sample type that is compared if none is named and the profile has it. */
#define PREFERRED_TYPE "cpu"

struct share_options {
	enum share_key by;          /* BY_SITE becomes BY_CALL for a profile trimmed for PGO */
	struct read_plan plan;      /* its own format and options are not used */
	struct string_list ignored; /* prefixes of function names */
};

/* One line of a function. The key of a site or a call is an array of these, outermost first. */
struct key_line {
	uint32_t name, system_name, file, zero;
	int64_t line, column; /* the line counts from the function's first */
};

struct share {
	weight sum;
	double part; /* of the weight of all keys, ignored ones too */
	bool is_ignored;
};

struct shares {
	const char *name;
	const struct share_options *options;
	enum share_key by;
	struct interner strings;
	struct interner keys;     /* arrays of key_line, or of the indexes of frames in `strings` */
	ARRAY(struct share) list; /* by key */
	bool has_lines;
	struct unit unit;
};

static inline bool has_line_keys(enum share_key by)
{
	return by == BY_SITE || by == BY_CALL;
}

/* Adds to the weight of a key. `function` decides whether it is ignored. */
void shares_add(struct shares *shares, const void *key, size_t size, struct span function,
                weight value);

/* Adds to the weight of a key of `count` lines. */
void shares_add_lines(struct shares *shares, const struct key_line *lines, size_t count,
                      weight value);

/* For each key of `shares`, the same key in `other`, or NO_ID. The caller frees the result. */
uint32_t *shares_match(const struct shares *shares, const struct shares *other);

/* Appends a key as a person would name it. */
void shares_describe(const struct shares *shares, uint32_t key, struct buffer *out);

void shares_release(struct shares *shares);

#endif
