/* folded2svg: draw a flame graph. */
#include "cli/any.h"
#include "report/flame/flame.h"

static const struct about about = {
	.name = "folded2svg",
	.summary =
		"Draw an interactive flame graph. folded-diff's output gives a differential one.",
	.example = "folded2svg --title 'API, after deploy' cpu.folded -o cpu.svg",
};

int main(int argc, char **argv)
{
	struct flame_options flame = { .count_name = "samples", .width = 1200 };
	weight min_width = WEIGHT(1) / 10;
	unsigned order = BY_NAME;
	bool reverse = false, chart = false;
	bool no_diff = false;
	const char *type = NULL;
	const struct cli_option options[] = {
		CLI_TEXT(0, "title", &flame.title, "TEXT", "the heading"),
		CLI_COUNT(0, "width", &flame.width, "PIXELS",
		          "the width of the image (default: 1200)"),
		CLI_TEXT(0, "countname", &flame.count_name, "TEXT",
		         "what the weights count (default: samples)"),
		CLI_NUMBER(0, "minwidth", &min_width, "PIXELS",
		           "leave out narrower frames (default: 0.1 to 1)"),
		CLI_CHOICE(0, "sort", &order, "name|weight",
		           "the order of siblings (default: name)"),
		CLI_FLAG(0, "inverted", &flame.inverted, "put the root at the top"),
		CLI_FLAG(0, "reverse", &reverse, "merge stacks from the leaf instead of the root"),
		CLI_FLAG(0, "flamechart", &chart, "keep the order of the input, left to right"),
		CLI_FLAG(0, "no-diff", &no_diff, "never guess that the input has two columns"),
		CLI_ANY_OPTION(&type),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile = cli_new_profile(cli);

	if (flame.width < FLAME_LEAST_WIDTH || flame.width > FLAME_MOST_WIDTH)
		cli_usage(cli, "--width needs a number from %d to %d", FLAME_LEAST_WIDTH,
		          FLAME_MOST_WIDTH);
	if (min_width < 0)
		cli_usage(cli, "--minwidth cannot be negative");
	flame.min_width = weight_to_double(min_width);
	flame.may_thin = !cli_given(cli, &min_width);
	flame.order = order;
	profile->keeps_order = chart;
	cli_read_columns(cli, cli_any_plan(&type), !no_diff, profile);
	if (reverse)
		profile_reverse(profile);
	cli_sort(cli, profile);
	flame_write(profile, &flame, cli_output(cli));
	cli_finish(cli, EXIT_SUCCESS);
}
