#include "cli/profiles.h"

#include "profile/order.h"

struct profile *cli_read_job(struct cli *cli, const struct job *job, const struct read_plan *plan)
{
	struct profile *profile = cli_own(cli, memory_zeroed(1, sizeof *profile));

	profile->threads = cli->job.threads;
	cli_check(cli, read_profile(job, plan, profile, &cli->error));
	return profile;
}

struct profile *cli_read_columns(struct cli *cli, struct read_plan plan, enum unmarked unmarked)
{
	const struct folded_options options = { .takes_diffs = true, .unmarked = unmarked };

	plan.format = &folded_format;
	plan.options = &options;
	plan.takes_diffs = true;
	return cli_read(cli, &plan);
}

struct profile *cli_sort(struct cli *cli, struct profile *profile)
{
	cli_check(cli, profile_sort(profile, &cli->error) || job_blame(&cli->job, &cli->error));
	return profile;
}

void cli_finish_folded(struct cli *cli, struct profile *profile)
{
	cli_sort(cli, profile);
	folded_write(profile, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}

void cli_convert(const struct about *about, const struct cli_option *options,
                 struct read_plan *plan, int argc, char **argv)
{
	struct cli *cli = cli_start_reading(about, options, plan, TO_CONVERT, argc, argv);

	cli_finish_folded(cli, cli_read(cli, plan));
}
