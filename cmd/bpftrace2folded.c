/* bpftrace2folded: collapse the maps that bpftrace prints. */
#include "cli/profiles.h"
#include "formats/bpftrace/bpftrace.h"

static const struct about about = {
	.name = "bpftrace2folded",
	.summary = "Turn the maps that bpftrace prints into folded stacks.",
	.example = "bpftrace -e 'profile:hz:99 { @[kstack, ustack] = count() }' | bpftrace2folded",
};

static bool option_map_or_unit(const struct cli_option *option, const char *value,
                               struct error *error)
{
	struct read_plan *plan = option->target;

	return strchr(value, '/')
	               ? option_unit(&(struct cli_option){ .target = &plan->unit }, value, error)
	               : option_type(&(struct cli_option){ .target = &plan->samples.types }, value,
	                             error);
}

int main(int argc, char **argv)
{
	static struct bpftrace_options bpftrace;
	static struct read_plan plan = { .format = &bpftrace_format, .options = &bpftrace };
	const struct cli_option options[] = {
		{ 0, "map", option_type, &plan.samples.types, "NAME",
		  "take this map instead of the first with stacks" },
		CLI_FLAG(0, "user-first", &bpftrace.user_first, "the keys are [ustack, kstack]"),
		{ 0, "type", option_map_or_unit, &plan, "TYPE/UNIT",
		  "say what the weights are; or name a map" },
		CLI_END,
	};

	cli_convert(&about, options, &plan, argc, argv);
}
