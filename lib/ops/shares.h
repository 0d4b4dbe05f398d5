/* A profile reduced to the share of its weight that each key has, for comparing it with others. */
#ifndef OPS_SHARES_H
#define OPS_SHARES_H

#include "base/string_list.h"
#include "formats/pprof/types.h"
#include "profile/profile.h"
#include "read/job.h"

enum share_key { BY_SITE, BY_SELF, BY_FUNCTION_TOTAL, BY_STACK };

struct share_options {
	enum share_key by;
	const char *type;           /* NULL for cpu, else the default */
	struct string_list ignored; /* prefixes of function names */
};

struct share {
	weight sum;
	double part; /* of the weight of all keys, ignored ones too */
	bool is_ignored;
};

struct shares {
	const char *name;
	enum share_key by;
	struct interner keys;
	ARRAY(struct share) list; /* by key */
	bool has_lines;
	struct unit unit;
};

/*
 * Reads the job's files, of any format, as one profile called `name`. It is an error if
 * that leaves nothing to compare.
 */
MUST_CHECK bool shares_read(struct shares *shares, const char *name, const struct job *job,
                            const struct share_options *options, struct error *error);

/* Appends a key as a person would name it. */
void shares_describe(const struct shares *shares, uint32_t key, struct buffer *out);

void shares_release(struct shares *shares);

#endif
