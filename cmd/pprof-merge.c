/* pprof-merge: merge pprof profiles without loss. */
#include "cli/pprof_output.h"
#include "formats/pprof/merge.h"
#include "formats/pprof/mix.h"
#include "formats/pprof/sample_order.h"

static const struct about about = {
	.name = "pprof-merge",
	.summary = "Merge pprof profiles, keeping lines, inlining and labels; or compact one.",
	.example = "pprof-merge profiles/ -o default.pgo",
};

/* Pairs each operand with its share in a list such as 3,1. */
static struct mix_part *parts_of(struct cli *cli, const char *shares)
{
	struct mix_part *parts = cli_own(cli, memory_zeroed(cli->operands.count, sizeof *parts));
	struct span rest = span_of(shares);
	size_t count = 1;

	for (size_t i = 0; i < rest.size; i++)
		count += rest.data[i] == ',';
	if (count != cli->operands.count)
		cli_usage(
			cli,
			"--shares needs one share for each operand, but has %zu for %zu; a directory is one operand",
			count, cli->operands.count);
	for (size_t i = 0; i < count; i++) {
		parts[i].name = input_name(cli->operands.items[i].name);
		parts[i].job = cli_operand_job(cli, i);
		if (!weight_parse(span_trim(span_take_until(&rest, ',')), &parts[i].share) ||
		    parts[i].share <= 0 || !weight_fits(parts[i].share))
			cli_usage(cli, "--shares needs numbers above 0, as in 3,1, not '%s'",
			          shares);
	}
	return parts;
}

int main(int argc, char **argv)
{
	static struct string_list types;
	uint64_t level = PPROF_DEFAULT_LEVEL;
	const char *shares = NULL;
	const struct cli_option options[] = {
		CLI_LIST(0, "type", &types, "NAME", "keep only this sample type; may be repeated"),
		CLI_TEXT(0, "shares", &shares, "LIST",
		         "scale the operands to these shares, as in 3,1"),
		CLI_LEVEL_OPTION(&level),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	const struct mix_part *parts = shares ? parts_of(cli, shares) : NULL;
	struct pprof *pprof = cli_new_pprof(cli);

	cli_check(cli, parts ? pprof_mix(parts, cli->operands.count, &types, pprof, &cli->error)
	                     : pprof_merge(&cli->job, &types, pprof, &cli->error));
	pprof_order_samples(pprof, cli->job.threads);
	cli_finish_pprof(cli, pprof, level, AS_SMALL_AS_PPROF);
}
