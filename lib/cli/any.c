#include "cli/any.h"

struct read_plan cli_any_plan(const char **type)
{
	struct read_plan plan = cli_plan(NULL, NULL, type);

	plan.others = all_formats;
	return plan;
}

struct profile *cli_read_any(struct cli *cli, const struct job *job, const char *type)
{
	struct read_plan plan = cli_any_plan(&type);

	return cli_read_plan(cli, job, &plan, cli_new_profile(cli));
}
