/* What a program says about itself. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

struct about {
	const char *name;
	const char *operands; /* NULL for the usual [FILE|DIR]... */
	const char *summary;
	const char *example;
	bool takes_empty_files; /* in a directory, where they are otherwise passed over */
};

/* The options of the first group get a line each; the others are only named. */
void help_add(struct buffer *out, const struct about *about, const struct option_group *groups);

/* One line an option, for making completions: letter, name, value and help, separated by tabs. */
void help_add_table(struct buffer *out, const struct cli_option *options);

#endif
