/* folded-top: rank functions by weight. */
#include "cli/profiles.h"
#include "cli/tables.h"
#include "ops/filter.h"
#include "profile/order.h"
#include "report/rank_write.h"

enum { BY_SELF_WEIGHT, BY_TOTAL_WEIGHT };

static const struct about about = {
	.name = "folded-top",
	.summary = "Rank functions. A pipe gets self, total and name, separated by tabs.",
	.example = "folded-top --callers '^malloc$' -n 10 cpu.folded",
};

/* Flags the names that match. */
static const bool *match_names(struct cli *cli, const struct profile *profile,
                               struct pattern *pattern, const char *source)
{
	bool *matches, ok = profile_match(profile, pattern, &matches, &cli->error);

	cli_own(cli, matches);
	cli_check(cli, ok);
	if (!memchr(matches, true, interner_count(&profile->names)))
		job_warn(&cli->job, NO_POSITION, "'%s' matches no frame", source);
	return matches;
}

static void sort_by(struct cli *cli, struct ranking *ranking, unsigned by)
{
	for (size_t i = 0; i < ranking->rows.count; i++) {
		struct ranked *row = &ranking->rows.items[i];

		if (!weight_fits(row->now.self) || !weight_fits(row->now.total))
			cli_die(cli, "the weight of '%s' " SUM_TOO_LARGE, EXCERPT(row->name));
		row->key = weight_abs(by == BY_SELF_WEIGHT ? row->now.self : row->now.total);
		row->tie_break = weight_abs(by == BY_SELF_WEIGHT ? row->now.total : row->now.self);
	}
	ranking_sort(ranking);
}

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	const char *callers = NULL, *callees = NULL;
	unsigned by = BY_SELF_WEIGHT;
	struct table_options table = { 0 };
	const struct cli_option options[] = {
		CLI_CHOICE(0, "by", &by, "self|total", "what to rank by (default: self)"),
		CLI_TEXT(0, "callers", &callers, "RE", "rank what calls such functions, by total"),
		CLI_TEXT(0, "callees", &callees, "RE", "rank what such functions call, by total"),
		CLI_TABLE_OPTIONS(&table, "text on a terminal, else tsv"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_SHOW, argc, argv);
	enum rank_scope scope = callers ? RANK_CALLERS : callees ? RANK_CALLEES : RANK_ALL;
	const char *source = callers ? callers : callees;
	struct pattern *pattern = NULL;
	struct profile *profile;
	struct ranking ranking;
	const bool *matches = NULL;

	if (callers && callees)
		cli_usage(cli, "--callers and --callees cannot both be used");
	if (scope != RANK_ALL) {
		pattern = cli_own(cli, pattern_new(source, &cli->error));
		cli_check(cli, pattern != NULL);
		by = cli_given(cli, &by) ? by : BY_TOTAL_WEIGHT;
	}
	profile = cli_read(cli, &plan);
	if (pattern)
		matches = match_names(cli, profile, pattern, source);
	ranking_init(&ranking, profile, scope, matches);
	ranking_allow_for_signs(&ranking, profile);
	sort_by(cli, &ranking, by);
	ranking_write_weights(&ranking, cli_table_style(cli, &table, cli_usual_format(cli)),
	                      cli_output(cli));
	ranking_release(&ranking);
	cli_finish(cli, EXIT_SUCCESS);
}
