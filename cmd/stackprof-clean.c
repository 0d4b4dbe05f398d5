/* stackprof-clean: put Ruby's garbage collection and IO wait back under their cause. */
#include "cli/profiles.h"
#include "formats/stackprof/fold.h"
#include "formats/stackprof/json_write.h"

enum { WEIGH_SAMPLES, WEIGH_TIME };

static const struct about about = {
	.name = "stackprof-clean",
	.summary = "Fold stackprof dumps, with GC and IO wait under the code that caused them.",
	.example = "stackprof-clean --weight=time tmp/stackprof-*.dump | folded2svg -o wall.svg",
};

static _Noreturn void clean_to_json(struct cli *cli, struct fold_options *fold)
{
	if (cli->job.files.count != 1)
		cli_usage(cli, "--json takes one dump");
	fold->kept = cli_own(cli, memory_zeroed(1, sizeof *fold->kept));
	cli_read(cli, &stackprof_format, fold);
	json_write(fold->kept, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	static struct fold_options fold;
	unsigned weigh = WEIGH_SAMPLES;
	bool timeline = false, json = false;
	const struct cli_option options[] = {
		CLI_CHOICE(0, "gc", &fold.rules.gc, "auto|attach|keep|drop",
		           "what to do with garbage collection"),
		CLI_CHOICE(0, "io", &fold.rules.io, "auto|attach|keep|drop",
		           "what to do with IO wait"),
		CLI_LIST(0, "io-frame", &fold.rules.io_frames, "NAME",
		         "one more frame that is idle as a leaf"),
		CLI_CHOICE(0, "weight", &weigh, "samples|time", "count samples, or microseconds"),
		CLI_FLAG(0, "timeline", &timeline, "keep time order, for a flame chart"),
		CLI_FLAG(0, "lines", &fold.lines, "add the file and line to each frame"),
		CLI_FLAG(0, "json", &json, "write a dump for speedscope or stackprof"),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct read_plan plan = cli_plan(&stackprof_format, &fold, NULL);
	struct profile *profile = cli_new_profile(cli);

	if (json && (timeline || cli_given(cli, &weigh) || fold.lines))
		cli_usage(
			cli,
			"--timeline, --weight and --lines are for folded output; --json keeps all that anyway");
	if (json)
		clean_to_json(cli, &fold);
	fold.by_time = weigh == WEIGH_TIME;
	profile->keeps_order = timeline;
	cli_finish_folded(cli, cli_read_plan(cli, &cli->job, &plan, profile));
}
