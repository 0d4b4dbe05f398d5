/* folded-top: rank functions by weight. */
#include "cli/any.h"
#include "cli/tables.h"
#include "ops/filter.h"
#include "profile/order.h"

enum { BY_SELF_WEIGHT, BY_TOTAL_WEIGHT };

static const struct about about = {
	.name = "folded-top",
	.summary = "Rank functions. Into a pipe it prints self, total and name, split by tabs.",
	.example = "folded-top --callers '^malloc$' -n 10 cpu.folded",
};

int main(int argc, char **argv)
{
	const char *callers = NULL, *callees = NULL, *type = NULL;
	unsigned by = BY_SELF_WEIGHT;
	uint64_t rows = 0;
	const struct cli_option options[] = {
		CLI_COUNT('n', "rows", &rows, "N", "show N functions (a terminal gets 20; 0: all)"),
		CLI_CHOICE(0, "by", &by, "self|total", "what to rank by (default: self)"),
		CLI_TEXT(0, "callers", &callers, "RE", "rank what calls such functions, by total"),
		CLI_TEXT(0, "callees", &callees, "RE", "rank what such functions call, by total"),
		CLI_ANY_OPTION(&type),
		CLI_END,
	};
	struct cli *cli = cli_start(&about, options, argc, argv);
	enum rank_scope scope = callers ? RANK_CALLERS : callees ? RANK_CALLEES : RANK_ALL;
	struct pattern *pattern = NULL;
	struct profile *profile;
	struct ranking ranking;
	bool *matches = NULL;

	if (callers && callees)
		cli_usage(cli, "--callers and --callees cannot both be used");
	if (scope != RANK_ALL) {
		pattern = cli_own(cli, pattern_new(callers ? callers : callees, &cli->error));
		cli_check(cli, pattern != NULL);
		by = cli_given(cli, &by) ? by : BY_TOTAL_WEIGHT;
	}
	profile = cli_read_any(cli, &cli->job, type);
	cli_check(cli, !pattern || profile_match(profile, pattern, &matches, &cli->error));
	ranking_init(&ranking, profile, scope, cli_own(cli, matches));
	for (size_t i = 0; i < ranking.rows.count; i++) {
		struct ranked *row = &ranking.rows.items[i];

		if (!weight_fits(row->now.self) || !weight_fits(row->now.total))
			cli_die(cli, "the weight of '%s' " SUM_TOO_LARGE, EXCERPT(row->name));
		row->key = by == BY_SELF_WEIGHT ? row->now.self : row->now.total;
		row->tie_break = by == BY_SELF_WEIGHT ? row->now.total : row->now.self;
	}
	ranking_sort(&ranking);
	table_write_top(&ranking, cli_table_style(cli, &rows), cli_output(cli));
	ranking_release(&ranking);
	cli_finish(cli, EXIT_SUCCESS);
}
