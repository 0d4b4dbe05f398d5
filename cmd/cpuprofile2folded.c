/* cpuprofile2folded: fold the CPU and heap profiles of Node, Deno and Chrome. */
#include "cli/profiles.h"

static const struct about about = {
	.name = "cpuprofile2folded",
	.summary = "Turn V8's .cpuprofile and .heapprofile files into folded stacks.",
	.example = "cpuprofile2folded CPU.*.cpuprofile | folded2svg -o cpu.svg",
};

int main(int argc, char **argv)
{
	static struct read_plan plan = { .format = &v8_format };
	const struct cli_option options[] = { CLI_END };

	cli_convert(&about, options, &plan, argc, argv);
}
