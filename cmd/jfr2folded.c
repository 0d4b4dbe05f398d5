/* jfr2folded: fold Java Flight Recorder files, without Java. */
#include "cli/profiles.h"
#include "formats/jfr/jfr.h"
#include "profile/names.h"

static const struct about about = {
	.name = "jfr2folded",
	.summary = "Turn JFR files of the JDK or async-profiler into folded stacks.",
	.example = "jfr2folded --event alloc app.jfr | folded2svg -o alloc.svg",
};

int main(int argc, char **argv)
{
	static struct jfr_options jfr;
	static struct read_plan plan = { .format = &jfr_format, .options = &jfr };
	struct name_options names = { 0 };
	const struct cli_option options[] = {
		CLI_LIST('e', "event", &plan.wanted, "NAME",
		         "cpu, wall, alloc or lock; may be repeated"),
		CLI_FLAG(0, "lines", &jfr.lines, "add the line to each frame"),
		CLI_FLAG(0, "by-thread", &jfr.by_thread, "add the thread as a root frame"),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_read_plan(cli, &cli->job, &plan, cli_new_profile(cli));

	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
