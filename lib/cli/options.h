/* Option tables. One table gives parsing, --help and the shells' completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"
#include "base/string_list.h"
#include "base/weight.h"

struct cli_option;

/* Stores `value` in the option's target, or says what was expected instead. */
typedef bool option_parser(const struct cli_option *option, const char *value, struct error *error);

struct cli_option {
	char letter; /* 0 if it has no short form */
	const char *name;
	option_parser *parse;
	void *target;
	const char *value; /* what help calls it; NULL for a flag; `a|b` for a choice */
	const char *help;
};

option_parser option_flag, option_count, option_ordinal, option_number, option_positive,
	option_percent, option_size, option_text, option_list, option_choice;

/* The check of the target's type costs nothing at run time. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot have them */
#define CLI_TYPED(type, target) _Generic((target), type * : (target))

#define CLI_FLAG(letter, name, target, help)                                                       \
	{                                                                                          \
		letter, name, option_flag, CLI_TYPED(bool, target), NULL, help                     \
	}
/* A whole number from 0, or from 1. */
#define CLI_COUNT(letter, name, target, value, help)                                               \
	{                                                                                          \
		letter, name, option_count, CLI_TYPED(uint64_t, target), value, help               \
	}
#define CLI_ORDINAL(letter, name, target, value, help)                                             \
	{                                                                                          \
		letter, name, option_ordinal, CLI_TYPED(uint64_t, target), value, help             \
	}
/* A decimal: any, above 0, or from 0 to 100. */
#define CLI_NUMBER(letter, name, target, value, help)                                              \
	{                                                                                          \
		letter, name, option_number, CLI_TYPED(weight, target), value, help                \
	}
#define CLI_POSITIVE(letter, name, target, value, help)                                            \
	{                                                                                          \
		letter, name, option_positive, CLI_TYPED(weight, target), value, help              \
	}
#define CLI_PERCENT(letter, name, target, value, help)                                             \
	{                                                                                          \
		letter, name, option_percent, CLI_TYPED(weight, target), value, help               \
	}
/* Bytes, with K, M, G or T for powers of 1024. */
#define CLI_SIZE(letter, name, target, value, help)                                                \
	{                                                                                          \
		letter, name, option_size, CLI_TYPED(uint64_t, target), value, help                \
	}
#define CLI_TEXT(letter, name, target, value, help)                                                \
	{                                                                                          \
		letter, name, option_text, CLI_TYPED(const char *, target), value, help            \
	}
/* Text that may be given many times. */
#define CLI_LIST(letter, name, target, value, help)                                                \
	{                                                                                          \
		letter, name, option_list, CLI_TYPED(struct string_list, target), value, help      \
	}
/* The target gets the index of the word among `choices`, written as `a|b|c`. */
#define CLI_CHOICE(letter, name, target, choices, help)                                            \
	{                                                                                          \
		letter, name, option_choice, CLI_TYPED(unsigned, target), choices, help            \
	}
#define CLI_END                                                                                    \
	{                                                                                          \
		0                                                                                  \
	}

/* Options of the collapsers and of folded-filter; `names` points to a `struct name_options`. */
#define CLI_NAME_OPTIONS(names)                                                                    \
	CLI_FLAG(0, "no-module", &(names)->no_module, "drop module` from names"),                  \
		CLI_FLAG(0, "no-args", &(names)->no_args, "drop argument lists from names"),       \
		CLI_FLAG(0, "rust", &(names)->rust, "decode Rust's escapes and drop its hashes"),  \
		CLI_FLAG(0, "java", &(names)->java, "split inline chains and tidy class names")

struct command_line {
	struct string_list operands;
	struct string_list given; /* the long name of each option used */
};

/* Parses `argv` by the NULL-terminated list of `tables`. Options and operands may mix. */
MUST_CHECK bool options_parse(const struct cli_option *const *tables, int argc, char **argv,
                              struct command_line *line, struct error *error);

#endif
