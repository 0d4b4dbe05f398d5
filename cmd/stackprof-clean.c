/* stackprof-clean: put Ruby's garbage collection and IO wait back under their cause. */
#include "cli/profiles.h"
#include "formats/stackprof/json_write.h"
#include "formats/stackprof/stackprof.h"

static const struct about about = {
	.name = "stackprof-clean",
	.summary = "Fold stackprof dumps, with GC and IO wait under the code that caused them.",
	.example = "stackprof-clean --weight=time tmp/stackprof-*.dump | folded2svg -o wall.svg",
};

static _Noreturn void clean_to_json(struct cli *cli, const struct read_plan *plan,
                                    struct stackprof_options *stackprof)
{
	const struct sample_options *samples = &plan->samples;

	if (needs_times(samples) || samples->label_files || samples->lines || samples->timeline ||
	    samples->weight || samples->types.count || name_options_are_used(&plan->names))
		cli_usage(
			cli,
			"the sample and name options are for folded output; --json keeps the whole dump");
	if (cli->job.files.count != 1)
		cli_usage(cli, "--json takes one dump");
	stackprof->kept = cli_own(cli, memory_zeroed(1, sizeof *stackprof->kept));
	cli_read(cli, plan);
	json_write(stackprof->kept, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	static struct stackprof_options stackprof;
	static struct read_plan plan = { .format = &stackprof_format, .options = &stackprof };
	bool json = false;
	const struct cli_option options[] = {
		CLI_CHOICE(0, "gc", &stackprof.rules.gc, "auto|attach|keep|drop",
		           "what to do with garbage collection"),
		CLI_CHOICE(0, "io", &stackprof.rules.io, "auto|attach|keep|drop",
		           "what to do with IO wait"),
		CLI_LIST(0, "io-frame", &stackprof.rules.io_frames, "NAME",
		         "one more frame that is idle as a leaf"),
		CLI_FLAG(0, "json", &json, "write a dump for speedscope or stackprof"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_CONVERT, argc, argv);

	if (json)
		clean_to_json(cli, &plan, &stackprof);
	cli_finish_folded(cli, cli_read(cli, &plan));
}
