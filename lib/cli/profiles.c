#include "cli/profiles.h"

#include "formats/folded/folded.h"
#include "profile/order.h"

struct profile *cli_new_profile(struct cli *cli)
{
	struct profile *profile = memory_zeroed(1, sizeof *profile);

	profile->threads = cli->job.threads;
	return cli_own(cli, profile);
}

struct profile *cli_read_plan(struct cli *cli, const struct job *job, const struct read_plan *plan,
                              struct profile *profile)
{
	cli_check(cli, read_profile(job, plan, profile, &cli->error));
	return profile;
}

struct read_plan cli_plan(const struct format *format, const void *options, const char **type)
{
	return (struct read_plan){ .format = format,
		                   .options = options,
		                   .wanted = { .items = type, .count = type && *type } };
}

struct profile *cli_read(struct cli *cli, const struct format *format, const void *options)
{
	struct read_plan plan = cli_plan(format, options, NULL);

	return cli_read_plan(cli, &cli->job, &plan, cli_new_profile(cli));
}

void cli_read_columns(struct cli *cli, struct read_plan plan, enum unmarked unmarked,
                      struct profile *profile)
{
	const struct folded_options options = { .takes_diffs = true, .unmarked = unmarked };

	plan.format = &folded_format;
	plan.options = &options;
	plan.takes_diffs = true;
	folded_split_columns(cli_read_plan(cli, &cli->job, &plan, profile));
}

struct profile *cli_read_folded(struct cli *cli)
{
	struct profile *profile = cli_read(cli, &folded_format, NULL);

	cli_sort(cli, profile);
	return profile;
}

void cli_sort(struct cli *cli, struct profile *profile)
{
	cli_check(cli, profile_sort(profile, &cli->error) || job_blame(&cli->job, &cli->error));
}

void cli_finish_folded(struct cli *cli, struct profile *profile)
{
	cli_sort(cli, profile);
	folded_write(profile, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
