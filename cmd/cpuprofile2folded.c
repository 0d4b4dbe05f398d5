/* cpuprofile2folded: fold the CPU and heap profiles of Node, Deno and Chrome. */
#include "cli/profiles.h"
#include "formats/v8/v8.h"
#include "profile/names.h"

enum { WEIGH_SAMPLES, WEIGH_TIME };

static const struct about about = {
	.name = "cpuprofile2folded",
	.summary = "Turn V8's .cpuprofile and .heapprofile files into folded stacks.",
	.example = "cpuprofile2folded CPU.*.cpuprofile | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct v8_options v8;
	static const struct read_plan plan = { .format = &v8_format, .options = &v8 };
	struct name_options names = { 0 };
	unsigned weigh = WEIGH_SAMPLES;
	bool timeline = false;
	const struct cli_option options[] = {
		CLI_CHOICE(0, "weight", &weigh, "samples|time", "count samples, or microseconds"),
		CLI_FLAG(0, "timeline", &timeline, "keep time order, for a flame chart"),
		CLI_FLAG(0, "lines", &v8.lines, "add the file and line to each frame"),
		CLI_NAME_OPTIONS(&names),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_new_profile(cli);

	v8.by_time = weigh == WEIGH_TIME;
	profile->keeps_order = timeline;
	profile_tidy_names(cli_read_plan(cli, &cli->job, &plan, profile), &names);
	cli_finish_folded(cli, profile);
}
