/* Option tables. One table gives parsing, --help and the shells' completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"
#include "base/string_list.h"
#include "profile/unit.h"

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
	option_percent, option_size, option_text, option_list, option_choice, option_ratio,
	option_unit;

/* clang-format off */

/* An option whose target must point to a `type`. */
#define CLI_OPTION(parse, type, letter, name, target, value, help) \
	{ letter, name, parse, _Generic((target), __typeof__(type) *: (target)), value, help }

#define CLI_FLAG(letter, name, target, help) \
	CLI_OPTION(option_flag, bool, letter, name, target, NULL, help)

/* The others take a letter, a name, a target, what to call the value, and help. */
#define CLI_COUNT(...)    CLI_OPTION(option_count, uint64_t, __VA_ARGS__)   /* whole, from 0 */
#define CLI_ORDINAL(...)  CLI_OPTION(option_ordinal, uint64_t, __VA_ARGS__) /* whole, from 1 */
#define CLI_NUMBER(...)   CLI_OPTION(option_number, weight, __VA_ARGS__)
#define CLI_POSITIVE(...) CLI_OPTION(option_positive, weight, __VA_ARGS__)
#define CLI_PERCENT(...)  CLI_OPTION(option_percent, weight, __VA_ARGS__)
#define CLI_SIZE(...)     CLI_OPTION(option_size, uint64_t, __VA_ARGS__)    /* bytes, as 512M */
#define CLI_TEXT(...)     CLI_OPTION(option_text, const char *, __VA_ARGS__)
#define CLI_LIST(...)     CLI_OPTION(option_list, struct string_list, __VA_ARGS__) /* repeats */
#define CLI_CHOICE(...)   CLI_OPTION(option_choice, unsigned, __VA_ARGS__)  /* index in `a|b|c` */
#define CLI_RATIO(...)    CLI_OPTION(option_ratio, struct ratio, __VA_ARGS__)
#define CLI_END           { 0 }

/* clang-format on */

/* The option of the programs whose input may not say what it measures. */
#define CLI_UNIT_OPTION(target)                                                                    \
	CLI_OPTION(option_unit, struct unit, 0, "type", target, "TYPE/UNIT",                       \
	           "say what the weights are, as in cpu/nanoseconds")

/* Options that many programs share. Help lists only their names, after the title. */
struct option_group {
	const char *title;
	const struct cli_option *options;
};

/* The row of `table` that has this name, or NULL. */
const struct cli_option *options_find(const struct cli_option *table, struct span name);

struct command_line {
	struct string_list operands;
	ARRAY(const void *) given; /* the target of each option used */
};

/* Parses `argv` by `groups`, which end with one of zeros. Options and operands may mix. */
MUST_CHECK bool options_parse(const struct option_group *groups, int argc, char **argv,
                              struct command_line *line, struct error *error);

#endif
