#include "cli/options.h"

bool option_flag(const struct cli_option *option, const char *value, struct error *error)
{
	(void)value;
	(void)error;
	*(bool *)option->target = true;
	return true;
}

bool option_count(const struct cli_option *option, const char *value, struct error *error)
{
	return span_to_u64(span_of(value), option->target) || FAIL(error, "a whole number");
}

bool option_ordinal(const struct cli_option *option, const char *value, struct error *error)
{
	return (option_count(option, value, error) && *(uint64_t *)option->target) ||
	       FAIL(error, "a whole number from 1");
}

static bool parse_within(struct span text, weight *target, weight least, weight most)
{
	return weight_parse(text, target) && *target >= least && *target <= most;
}

bool option_number(const struct cli_option *option, const char *value, struct error *error)
{
	return parse_within(span_of(value), option->target, WEIGHT(INT64_MIN), WEIGHT(INT64_MAX)) ||
	       FAIL(error, "a number such as 2 or 0.5");
}

bool option_positive(const struct cli_option *option, const char *value, struct error *error)
{
	return parse_within(span_of(value), option->target, 1, WEIGHT(INT64_MAX)) ||
	       FAIL(error, "a number above 0, such as 2 or 0.5");
}

bool option_ratio(const struct cli_option *option, const char *value, struct error *error)
{
	weight rounded;

	return (parse_within(span_of(value), &rounded, WEIGHT(INT64_MIN), WEIGHT(INT64_MAX)) &&
	        ratio_parse(span_of(value), option->target)) ||
	       FAIL(error, "a number such as 2 or 0.5");
}

bool option_unit(const struct cli_option *option, const char *value, struct error *error)
{
	return unit_parse(span_of(value), option->target) ||
	       FAIL(error, "TYPE/UNIT without blanks, as in cpu/nanoseconds");
}

bool option_percent(const struct cli_option *option, const char *value, struct error *error)
{
	struct span text = span_of(value);

	span_chop(&text, SPAN("%"));
	return parse_within(text, option->target, 0, WEIGHT(100)) ||
	       FAIL(error, "a percentage from 0 to 100");
}

bool option_size(const struct cli_option *option, const char *value, struct error *error)
{
	static const char units[] = "kmgt";
	struct span text = span_of(value);
	const char *unit;
	weight size = 0;
	int shift = 0;

	if (!span_chop(&text, SPAN("iB")))
		span_chop(&text, SPAN("B"));
	if ((unit = strchr(units, span_last(text) | 0x20))) {
		shift = 10 * (int)(unit - units + 1);
		text.size--;
	}
	if (!parse_within(text, &size, 1, WEIGHT(INT64_MAX >> shift)) || size << shift < WEIGHT(1))
		return FAIL(error, "a size such as 512M or 2G");
	*(uint64_t *)option->target = (uint64_t)((size << shift) / WEIGHT_ONE);
	return true;
}

bool option_text(const struct cli_option *option, const char *value, struct error *error)
{
	(void)error;
	*(const char **)option->target = value;
	return true;
}

bool option_list(const struct cli_option *option, const char *value, struct error *error)
{
	struct string_list *list = option->target;

	(void)error;
	ARRAY_PUSH(*list, value);
	return true;
}

bool option_choice(const struct cli_option *option, const char *value, struct error *error)
{
	struct span choices = span_of(option->value);

	for (unsigned index = 0; choices.size; index++) {
		if (span_equal(span_take_until(&choices, '|'), span_of(value))) {
			*(unsigned *)option->target = index;
			return true;
		}
	}
	return FAIL(error, "one of %s", option->value);
}

struct parsing {
	const struct option_group *groups;
	char **next, **end;
	struct command_line *line;
	struct error *error;
};

const struct cli_option *options_find(const struct cli_option *table, struct span name)
{
	for (; table->name; table++)
		if (span_equal(span_of(table->name), name))
			return table;
	return NULL;
}

static const struct cli_option *find_name(const struct parsing *parsing, struct span name)
{
	const struct cli_option *option = NULL;

	for (const struct option_group *group = parsing->groups; !option && group->options; group++)
		option = options_find(group->options, name);
	return option;
}

static const struct cli_option *find_letter(const struct parsing *parsing, char letter)
{
	for (const struct option_group *group = parsing->groups; group->options; group++)
		for (const struct cli_option *option = group->options; option->name; option++)
			if (option->letter == letter)
				return option;
	return NULL;
}

/* `attached` is the value that stood in the same argument, or NULL. */
static bool apply(struct parsing *parsing, const struct cli_option *option, const char *attached)
{
	const char *value = attached;
	struct error expected;

	if (!option->value && attached)
		return FAIL(parsing->error, "--%s takes no value", option->name);
	if (option->value && !attached) {
		if (parsing->next == parsing->end)
			return FAIL(parsing->error, "--%s needs a value: %s", option->name,
			            option->value);
		value = *parsing->next++;
	}
	ARRAY_PUSH(parsing->line->given, option->target);
	return option->parse(option, value, &expected) ||
	       FAIL(parsing->error, "--%s needs %s, not '%s'", option->name, expected.message,
	            value ? value : "");
}

static bool parse_long(struct parsing *parsing, const char *argument)
{
	const char *equals = strchr(argument, '=');
	struct span name = equals ? span_between(argument, equals) : span_of(argument);
	const struct cli_option *option = find_name(parsing, name);

	if (!option)
		return FAIL(parsing->error, "unknown option --%s", EXCERPT(name));
	return apply(parsing, option, equals ? equals + 1 : NULL);
}

static bool parse_letters(struct parsing *parsing, const char *letters)
{
	for (; *letters; letters++) {
		const struct cli_option *option = find_letter(parsing, *letters);

		if (!option)
			return FAIL(parsing->error, "unknown option -%c", *letters);
		if (option->value)
			return apply(parsing, option, letters[1] ? letters + 1 : NULL);
		if (!apply(parsing, option, NULL))
			return false;
	}
	return true;
}

bool options_parse(const struct option_group *groups, int argc, char **argv,
                   struct command_line *line, struct error *error)
{
	struct parsing parsing = { groups, argv + MIN(argc, 1), argv + argc, line, error };
	bool only_operands = false, ok = true;

	while (ok && parsing.next < parsing.end) {
		const char *argument = *parsing.next++;

		if (only_operands || argument[0] != '-' || !argument[1])
			ARRAY_PUSH(line->operands, argument);
		else if (strcmp(argument, "--") == 0)
			only_operands = true;
		else
			ok = argument[1] == '-' ? parse_long(&parsing, argument + 2)
			                        : parse_letters(&parsing, argument + 1);
	}
	return ok;
}
