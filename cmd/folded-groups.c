/* folded-groups: find the moment, thread or host that differs from the others. */
#include "cli/patterns.h"
#include "cli/profiles.h"
#include "cli/tables.h"
#include "ops/filter.h"
#include "ops/odd_groups.h"
#include "report/groups_write.h"

static const struct about about = {
	.name = "folded-groups",
	.summary =
		"Compare the root frames, and name the function that sets each apart.\nA pipe gets group, total, excess, share, usual share and function.",
	.example = "folded-groups --by-time auto perf.data",
};

/* Follows the functions that match. One goes by its name, and several by the pattern. */
static void follow(struct cli *cli, const struct profile *profile, struct pattern *pattern,
                   const char *source, struct group_options *grouping)
{
	uint32_t found = NO_ID;
	bool *matches, ok = profile_match(profile, pattern, &matches, &cli->error);

	grouping->followed = cli_own(cli, matches);
	grouping->follow_as = span_of(source);
	cli_check(cli, ok);
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		for (uint32_t level = 1; level < stack->depth; level++) {
			if (!matches[stack->frames[level]] || stack->frames[level] == found)
				continue;
			if (found != NO_ID)
				return;
			found = stack->frames[level];
		}
	}
	if (found == NO_ID)
		cli_die(cli, "'%s' matches no function", source);
	grouping->follow_as = profile_name(profile, found);
}

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	static struct groups groups;
	const char *key = NULL, *function = NULL;
	unsigned order = GROUPS_BY_NAME;
	struct table_options table = { 0 };
	const struct cli_option options[] = {
		CLI_TEXT(0, "key", &key, "RE", "name each group by the first capture in its root"),
		CLI_TEXT(0, "function", &function, "RE",
		         "follow such functions through all groups"),
		CLI_CHOICE(0, "sort", &order, "name|total|excess", "default: name"),
		CLI_CHOICE(0, "format", &table.format, "text|tsv|markdown",
		           "default: text on a terminal, else tsv"),
		CLI_COUNT('n', "rows", &table.rows, "N", "show N groups (default: all)"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_SHOW, argc, argv);
	struct group_options grouping = { .key = cli_pattern(cli, key) };
	struct pattern *pattern = cli_pattern(cli, function);
	struct table_style style = cli_table_style(cli, &table, cli_usual_format(cli));
	struct profile *profile = cli_sort(cli, cli_read(cli, &plan));

	if (pattern)
		follow(cli, profile, pattern, function, &grouping);
	cli_check(cli, groups_init(&groups, profile, &grouping, &cli->job, &cli->error) ||
	                       job_blame(&cli->job, &cli->error));
	if (groups.step && plan.samples.step > 0 && !key)
		groups.step = plan.samples.step;
	mark_odd_groups(&groups, profile);
	style.rows = table.rows;
	groups_write(&groups, order, &profile->unit, style, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
