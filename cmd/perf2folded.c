/* perf2folded: collapse the samples that perf script prints. */
#include "cli/profiles.h"
#include "formats/perf/perf.h"
#include "profile/names.h"

static const struct about about = {
	.name = "perf2folded",
	.summary = "Turn the output of perf script into folded stacks.",
	.example = "perf script | perf2folded --kernel | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct perf_options perf;
	static struct read_plan plan = { .format = &perf_format, .options = &perf };
	struct name_options names = { 0 };
	const struct cli_option options[] = {
		CLI_LIST('e', "event", &plan.wanted, "NAME",
		         "take this event, not the first; may be repeated"),
		CLI_FLAG(0, "samples", &perf.samples, "count samples instead of summing periods"),
		CLI_FLAG(0, "pid", &perf.pid, "add the process id to the command name"),
		CLI_FLAG(0, "tid", &perf.tid, "add the process and thread ids to it"),
		CLI_FLAG(0, "no-comm", &perf.no_comm, "leave out the command name"),
		CLI_FLAG(0, "modules", &perf.modules, "name frames library`function"),
		CLI_FLAG(0, "kernel", &perf.kernel, "mark kernel frames with _[k]"),
		CLI_FLAG(0, "jit", &perf.jit, "mark JIT-compiled frames with _[j]"),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_read_plan(cli, &cli->job, &plan, cli_new_profile(cli));

	profile_tidy_names(profile, &names);
	cli_finish_folded(cli, profile);
}
