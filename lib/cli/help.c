#include "cli/help.h"

#define SCREEN_WIDTH 79
#define HELP_COLUMN 28

static void add_value(struct buffer *out, const struct cli_option *option)
{
	if (option->value)
		buffer_printf(out, "%c%s", strchr(option->value, '|') ? '=' : ' ', option->value);
}

static void add_option(struct buffer *out, const struct cli_option *option)
{
	size_t start = out->size;

	buffer_add(out, SPAN("  "));
	if (option->letter)
		buffer_printf(out, "-%c, ", option->letter);
	buffer_printf(out, "--%s", option->name);
	add_value(out, option);
	buffer_printf(out, "%*s  %s\n",
	              (int)(HELP_COLUMN - MIN(out->size - start + 2, HELP_COLUMN)), "",
	              option->help);
}

static void add_brief_options(struct buffer *out, const struct option_group *group)
{
	struct buffer word = { 0 };
	size_t line_start = out->size;

	buffer_printf(out, "%s:", group->title);
	for (const struct cli_option *option = group->options; option->name; option++) {
		word.size = 0;
		if (option->letter && option->value)
			buffer_printf(&word, "  -%c", option->letter);
		else
			buffer_printf(&word, "  --%s", option->name);
		add_value(&word, option);
		if (out->size - line_start + word.size > SCREEN_WIDTH) {
			buffer_add_char(out, '\n');
			line_start = out->size;
		}
		buffer_add(out, buffer_span(&word));
	}
	buffer_add_char(out, '\n');
	buffer_release(&word);
}

void help_add(struct buffer *out, const struct about *about, const struct option_group *groups)
{
	buffer_printf(out, "Usage: %s [OPTION]... %s\n%s\n\n", about->name,
	              about->operands ? about->operands : "[FILE|DIR]...", about->summary);
	for (const struct cli_option *option = groups->options; option->name; option++)
		add_option(out, option);
	while ((++groups)->options)
		if (groups->options->name)
			add_brief_options(out, groups);
	buffer_printf(out, "Example:\n  %s\n", about->example);
}

void help_add_table(struct buffer *out, const struct cli_option *options)
{
	for (const struct cli_option *option = options; option->name; option++)
		buffer_printf(out, "%.1s\t%s\t%s\t%s\n", &option->letter, option->name,
		              option->value ? option->value : "", option->help);
}
