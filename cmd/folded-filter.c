/* folded-filter: select and reshape stacks by their frames. */
#include "cli/profiles.h"
#include "ops/filter.h"
#include "profile/order.h"

static const struct about about = {
	.name = "folded-filter",
	.summary = "Select and reshape stacks. Each RE is a PCRE2 pattern, tried on whole frames.",
	.example = "folded-filter --from '^handle_request$' --hide '^std::' cpu.folded",
};

int main(int argc, char **argv)
{
	static struct filter filter;
	struct string_list *sources = filter.sources;
	struct read_plan plan = { .format = &folded_format };
	struct ratio scale;
	struct unit unit = { 0 };
	const struct cli_option options[] = {
		CLI_NAME_OPTIONS(&plan.names),
		CLI_LIST(0, "focus", &sources[FILTER_FOCUS], "RE",
		         "keep only stacks that have such a frame"),
		CLI_LIST(0, "ignore", &sources[FILTER_IGNORE], "RE",
		         "drop stacks that have such a frame"),
		CLI_LIST(0, "hide", &sources[FILTER_HIDE], "RE", "drop such frames"),
		CLI_LIST(0, "from", &sources[FILTER_FROM], "RE",
		         "start at the outermost match; drop other stacks"),
		CLI_LIST(0, "until", &sources[FILTER_UNTIL], "RE",
		         "cut what is below the outermost match"),
		CLI_LIST(0, "rename", &sources[FILTER_RENAME], "s/RE/TEXT/", "rewrite names"),
		CLI_FLAG(0, "squash", &filter.squash, "make direct recursion one frame"),
		CLI_FLAG(0, "reverse", &filter.reverse, "put the leaf first"),
		CLI_RATIO(0, "scale", &scale, "F", "multiply weights by F, and forget their unit"),
		CLI_UNIT_OPTION(&unit),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	struct profile *profile;

	cli_check(cli, filter_compile(&filter, &cli->error));
	profile = cli_read(cli, &plan);
	cli_check(cli, filter_apply(&filter, &cli->job, profile, &cli->error));
	if (cli_given(cli, &scale) || cli_given(cli, &unit))
		profile->unit = unit;
	if (cli_given(cli, &scale)) {
		/* Whole sums are scaled, so that rounding does not depend on the threads. */
		profile_sort_partial(profile);
		profile_scale(profile, scale.numerator, scale.denominator);
	}
	cli_finish_folded(cli, profile);
}
