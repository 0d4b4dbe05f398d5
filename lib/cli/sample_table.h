/* The sample options and the name options: one table for every program that reads recordings. */
#ifndef CLI_SAMPLE_TABLE_H
#define CLI_SAMPLE_TABLE_H

#include "cli/cli.h"
#include "read/reader.h"

/* What a program does with its input, which decides the options that make sense for it. */
enum purpose {
	TO_CONVERT, /* all that its format can answer */
	TO_SHOW,    /* no timeline */
	TO_COMPARE, /* nor any root frame that would differ between inputs that are alike */
};

/*
 * cli_start() with those options too, which fill in `plan`. Its formats must be set. An option of
 * the program's own hides a shared one of the same name.
 */
struct cli *cli_start_reading(const struct about *about, const struct cli_option *options,
                              struct read_plan *plan, enum purpose purpose, int argc, char **argv);

/* Compiles the pattern that an option has put in `source`, if there is one. */
void cli_compile_filter(struct cli *cli, struct thread_filter *filter);

/* The name options alone; `names` points to a `struct name_options`. */
#define CLI_NAME_OPTIONS(names)                                                                    \
	CLI_FLAG(0, "no-module", &(names)->no_module, "drop module` from names"),                  \
		CLI_FLAG(0, "no-args", &(names)->no_args, "drop argument lists from names"),       \
		CLI_FLAG(0, "no-templates", &(names)->no_templates,                                \
	                 "drop <...> lists from names"),                                           \
		CLI_FLAG(0, "no-lines", &(names)->no_lines, "drop line numbers from names"),       \
		CLI_FLAG(0, "rust", &(names)->rust, "decode Rust's escapes and drop its hashes"),  \
		CLI_FLAG(0, "java", &(names)->java, "split inline chains and tidy class names")

/* Parses the name of an event, sample type or map into a list, in place of any that it holds. */
option_parser option_type;

#endif
