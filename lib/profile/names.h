/* What the parts of a frame's name mean, and the options that tidy them. */
#ifndef PROFILE_NAMES_H
#define PROFILE_NAMES_H

#include "base/word.h"
#include "profile/profile.h"

struct name_options {
	bool no_module, no_args, no_templates, rust, java;
};

/* Leaves the profile unsorted. */
void profile_tidy_names(struct profile *profile, const struct name_options *options);

struct name_parts {
	struct span module; /* empty if there is none */
	struct span function;
};

/* Splits module`function at the first backtick, if neither part is empty. */
struct name_parts name_split(struct span name);

/* True for 0xHEX and +0xHEX. */
bool name_is_address(struct span name);

/* `name` without a trailing +0xHEX, unless nothing but a module would be left. */
static ALWAYS_INLINE struct span name_without_offset(struct span name)
{
	size_t digits = span_trailing_digits(name, true);
	struct span rest = { name.data, name.size - digits };

	if (digits && span_chop(&rest, SPAN("+0x")) && rest.size && span_last(rest) != '`')
		return rest;
	return name;
}

/* Where the `(` is that balances the `)` at the end of `text`, or NULL. */
const char *name_opening_parenthesis(struct span text);

/* Appends " (file:line)", or as much of it as is known, to a name. */
void name_add_source(struct buffer *name, struct span file, int64_t line);

#endif
