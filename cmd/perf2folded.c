/* perf2folded: collapse the samples that perf recorded. */
#include "cli/profiles.h"
#include "formats/perf/perf.h"

static const struct about about = {
	.name = "perf2folded",
	.summary = "Turn perf.data, or the output of perf script, into folded stacks.",
	.example = "perf2folded --kernel perf.data | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct perf_options perf;
	static struct read_plan plan = { .format = &perf_format, .options = &perf };
	bool counts = false;
	const struct cli_option options[] = {
		CLI_LIST('e', "event", &plan.samples.types, "NAME",
		         "take this event, not the usual one; may be repeated"),
		CLI_FLAG(0, "samples", &counts, "the same as --weight=samples"),
		CLI_FLAG(0, "pid", &perf.pid, "add the process id to the command name"),
		CLI_FLAG(0, "tid", &perf.tid, "add the process and thread ids to it"),
		CLI_FLAG(0, "no-comm", &perf.no_comm, "leave out the command name"),
		CLI_FLAG(0, "modules", &perf.modules, "name frames library`function"),
		CLI_FLAG(0, "kernel", &perf.kernel, "mark kernel frames with _[k]"),
		CLI_FLAG(0, "jit", &perf.jit, "mark JIT-compiled frames with _[j]"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_CONVERT, argc, argv);

	if (counts && plan.samples.weight == WEIGH_TIME)
		cli_usage(cli, "--samples and --weight=time cannot both be used");
	if (plan.samples.by_thread && (perf.pid || perf.tid))
		cli_usage(cli,
		          "--by-thread replaces the command name, to which --pid and --tid add");
	if (counts)
		plan.samples.weight = WEIGH_SAMPLES;
	cli_finish_folded(cli, cli_read(cli, &plan));
}
