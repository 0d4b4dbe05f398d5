/* The options that tidy the names of frames. */
#ifndef PROFILE_NAMES_H
#define PROFILE_NAMES_H

#include "profile/profile.h"

struct name_options {
	bool no_module, no_args, no_templates, no_lines, rust, java;
	bool keeps_positions; /* even under `no_args`, since the user asked for them */
};

static inline bool name_options_are_used(const struct name_options *options)
{
	return options->no_module || options->no_args || options->no_templates ||
	       options->no_lines || options->rust || options->java;
}

/* Tidies all but the first `roots` frames of each stack, and leaves the profile unsorted. */
void profile_tidy_names(struct profile *profile, const struct name_options *options,
                        uint32_t roots);

#endif
