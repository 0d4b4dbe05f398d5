/* folded2svg: draw a flame graph. */
#include "cli/profiles.h"
#include "report/flame/flame.h"

/* Frames in the still image. A browser must read them all before the script can replace them. */
#define QUICK_TO_OPEN 5000

static const struct about about = {
	.name = "folded2svg",
	.summary =
		"Draw an interactive flame graph. folded-diff's output gives a differential one.",
	.example = "folded2svg --title 'API, after deploy' cpu.folded -o cpu.svg",
};

static struct profile *read_timeline(struct cli *cli, struct read_plan plan, bool no_diff)
{
	const struct folded_options options = { .refuses_sorted = true,
		                                .unmarked = no_diff ? UNMARKED_IS_PLAIN
		                                                    : UNMARKED_GETS_NOTE };

	plan.format = &folded_format;
	plan.options = &options;
	plan.samples.timeline = true;
	return cli_read(cli, &plan);
}

/* Reads a flame graph. It has times if they are those of one recording, or if its roots give them.
 */
static struct profile *read_graph(struct cli *cli, struct read_plan plan, bool no_diff,
                                  struct moments *moments, struct flame_options *flame)
{
	struct profile *profile;

	plan.samples.moments = cli->job.files.count == 1 ? moments : NULL;
	profile = cli_read_columns(cli, plan, no_diff ? UNMARKED_IS_PLAIN : UNMARKED_IS_DIFF);
	if (moments && moments_settle(moments, profile, &plan.samples))
		flame->moments = moments;
	flame->during = plan.samples.during;
	return profile;
}

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	static struct moments moments;
	struct flame_options flame = { .width = 1200, .most_frames = 200000 };
	weight min_width = WEIGHT(1) / 2;
	unsigned order = BY_NAME;
	bool chart = false, no_diff = false, no_time = false;
	const struct cli_option options[] = {
		CLI_TEXT(0, "title", &flame.title, "TEXT", "the heading"),
		CLI_COUNT(0, "width", &flame.width, "PIXELS",
		          "a fixed width (default: the window's)"),
		CLI_TEXT(0, "countname", &flame.count_name, "TEXT",
		         "what the weights count (default: the profile's unit)"),
		CLI_NUMBER(0, "minwidth", &min_width, "PIXELS",
		           "the least width in the still image (default: 0.5)"),
		CLI_COUNT(0, "max-frames", &flame.most_frames, "N",
		          "keep the widest N (default: 200000; 0: all)"),
		CLI_CHOICE(0, "sort", &order, "name|weight",
		           "the order of siblings (default: name)"),
		CLI_FLAG(0, "inverted", &flame.inverted, "put the root at the top"),
		CLI_FLAG(0, "reverse", &flame.is_reversed,
		         "merge stacks from the leaf instead of the root"),
		CLI_FLAG(0, "flamechart", &chart, "keep time order, from left to right"),
		CLI_FLAG(0, "no-time", &no_time, "leave out the strip of time and the threads"),
		CLI_FLAG(0, "no-diff", &no_diff, "never guess that the input has two columns"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_CONVERT, argc, argv);
	struct profile *profile;

	if (flame.width < FLAME_LEAST_WIDTH || flame.width > FLAME_MOST_WIDTH)
		cli_usage(cli, "--width needs a number from %d to %d", FLAME_LEAST_WIDTH,
		          FLAME_MOST_WIDTH);
	if (min_width < 0)
		cli_usage(cli, "--minwidth cannot be negative");
	flame.min_width = weight_to_double(min_width);
	flame.most_drawn = cli_given(cli, &min_width) ? 0 : QUICK_TO_OPEN;
	flame.keeps_width = cli_given(cli, &flame.width);
	flame.order = order;
	profile = chart || plan.samples.timeline
	                  ? read_timeline(cli, plan, no_diff)
	                  : read_graph(cli, plan, no_diff, no_time ? NULL : &moments, &flame);
	if (flame.is_reversed)
		profile_reverse(profile);
	cli_sort(cli, profile);
	flame_write(profile, &flame, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
