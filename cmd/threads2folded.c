/* threads2folded: count the stacks in thread dumps. */
#include "cli/profiles.h"
#include "formats/threads/threads.h"

static const struct about about = {
	.name = "threads2folded",
	.summary = "Turn thread dumps of Java, gdb, eu-stack, Go and Python into folded stacks.",
	.example = "jstack 4242 | threads2folded --state BLOCKED | folded-top",
};

int main(int argc, char **argv)
{
	static struct threads_options threads;
	static struct read_plan plan = { .format = &threads_format, .options = &threads };
	const struct cli_option options[] = {
		CLI_TEXT(0, "state", &threads.state.source, "RE",
		         "keep the threads whose state matches"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_CONVERT, argc, argv);

	cli_compile_filter(cli, &threads.state);
	cli_finish_folded(cli, cli_read(cli, &plan));
}
