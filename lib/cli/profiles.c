#include "cli/profiles.h"

#include "formats/folded/folded.h"
#include "profile/order.h"

#define SCREEN_ROWS 20

struct profile *cli_new_profile(struct cli *cli)
{
	struct profile *profile = memory_zeroed(1, sizeof *profile);

	profile->threads = cli->job.threads;
	return cli_own(cli, profile);
}

struct profile *cli_read_job(struct cli *cli, const struct job *job,
                             const struct text_format *format, const void *options)
{
	struct read_plan plan = { .format = format, .options = options };
	struct profile *profile = cli_new_profile(cli);

	cli_check(cli, read_text(job, &plan, profile, &cli->error));
	return profile;
}

struct profile *cli_read(struct cli *cli, const struct text_format *format, const void *options)
{
	return cli_read_job(cli, &cli->job, format, options);
}

struct profile *cli_read_event(struct cli *cli, const struct text_format *format,
                               const void *options, struct event_choice choice)
{
	struct read_plan plan = { .format = format, .options = options };
	struct profile *profile = cli_new_profile(cli);

	cli_check(cli, read_one_event(&cli->job, plan, choice, profile, &cli->error));
	return profile;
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

struct table_style cli_table_style(const struct cli *cli, uint64_t rows)
{
	size_t columns = cli_terminal_columns(cli);

	return (struct table_style){ columns && !cli_given(cli, "rows") ? SCREEN_ROWS : rows,
		                     columns };
}

void cli_finish_folded(struct cli *cli, struct profile *profile)
{
	cli_sort(cli, profile);
	folded_write(profile, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
