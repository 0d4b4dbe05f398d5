/* folded-diff: compare two profiles. */
#include "cli/profiles.h"
#include "cli/tables.h"
#include "report/rank_write.h"

static const struct about about = {
	.name = "folded-diff",
	.operands = "BEFORE AFTER",
	.summary =
		"Write 'stack before after' for two profiles, or rank what changed.\nTo fail a build that got slower, use folded-stat.",
	.example = "folded-diff --normalize main.folded branch.folded | folded2svg -o diff.svg",
};

/* Ranks by the larger of the changes in total and self, and forgets functions that have none. */
static void rank_changes(struct ranking *ranking, bool is_by_amount)
{
	size_t kept = 0;

	for (size_t i = 0; i < ranking->rows.count; i++) {
		struct ranked row = ranking->rows.items[i];
		weight total = ranking_change(ranking, row.before.total, row.now.total);
		weight self = ranking_change(ranking, row.before.self, row.now.self);
		bool has_new_share = total || self;

		if (is_by_amount) {
			total = row.now.total - row.before.total;
			self = row.now.self - row.before.self;
		}
		row.key = MAX(weight_abs(total), weight_abs(self));
		row.tie_break = total + self;
		if (row.key || has_new_share)
			ranking->rows.items[kept++] = row;
	}
	ranking->rows.count = kept;
	ranking_sort(ranking);
}

/* Says which function grew most, if any grew by more than `limit`. */
static int check_growth(const struct cli *cli, const struct ranking *ranking, weight limit)
{
	const struct ranked *worst = NULL;
	weight most = limit;
	size_t count = 0;

	for (size_t i = 0; i < ranking->rows.count; i++) {
		const struct ranked *row = &ranking->rows.items[i];
		weight growth = ranking_change(ranking, row->before.total, row->now.total);

		count += growth > limit;
		worst = growth > most ? row : worst;
		most = MAX(most, growth);
	}
	if (!worst)
		return EXIT_SUCCESS;
	cli_say(cli,
	        "'%s' grew by %.2f points, from %.2f%% to %.2f%%; functions above the limit of %g: %zu",
	        EXCERPT(worst->name), weight_to_double(most),
	        percent_of(worst->before.total, ranking->before.size),
	        percent_of(worst->now.total, ranking->now.size), weight_to_double(limit), count);
	return EXIT_NEGATIVE;
}

/* Reads one operand. A gate must not pass only because the profiler recorded nothing. */
static struct profile *read_side(struct cli *cli, size_t index, const struct read_plan *plan,
                                 bool is_gate)
{
	struct job job = cli_operand_job(cli, index);
	struct profile *profile = cli_read_job(cli, &job, plan);

	if (is_gate && profile_total(profile) <= 0)
		cli_die(cli, "%s: nothing to compare: it is empty, or its total is not above zero",
		        input_name(cli->operands.items[index].name));
	return profile;
}

/* Brings both to one unit, which is returned. Each keeps its own type. */
static struct unit convert_units(struct cli *cli, struct profile *const sides[2])
{
	struct agreement agreement = { 0 };

	for (size_t i = 0; i < 2; i++)
		if (!agreement_add(&agreement, &sides[i]->unit,
		                   input_name(cli->operands.items[i].name),
		                   sides[i]->stacks.count != 0, &cli->error))
			cli_die(cli, "%s; --normalize compares their shares", cli->error.message);
	for (size_t i = 0; i < 2; i++) {
		profile_scale(sides[i], agreement_factor(&agreement, &sides[i]->unit), 1);
		if (unit_is_known(&sides[i]->unit))
			memcpy(sides[i]->unit.name, agreement.unit.name,
			       sizeof agreement.unit.name);
	}
	return job_agreed_unit(&cli->job, &agreement);
}

static void normalize_before(struct cli *cli, struct profile *before, weight total)
{
	cli_sort(cli, before);
	if (total && !profile_normalize(before, total, &cli->error))
		cli_die(cli, "%s: %s", input_name(cli->operands.items[0].name), cli->error.message);
}

/* Turns a comparison into one column: after minus before. */
static void subtract_before(struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		struct stack *stack = profile_stack(profile, i);

		stack->value -= stack->before;
		stack->before = 0;
	}
	profile->compares = false;
}

static void check_usage(struct cli *cli, const struct table_options *table, bool report, bool delta)
{
	if (cli->operands.count != 2)
		cli_usage(cli, "name two profiles, BEFORE and AFTER");
	if (cli_given(cli, &table->rows) && !report)
		cli_usage(cli, "-n is for --report; to normalize, use --normalize");
	if (cli_given(cli, &table->format) && !report)
		cli_usage(cli, "--format is for --report");
	if (delta && report)
		cli_usage(
			cli,
			"--delta and --report cannot both be used; to rank the growth, pipe --delta into folded-top");
}

int main(int argc, char **argv)
{
	static struct read_plan plan = { .others = all_formats };
	bool normalize = false, delta = false, report = false;
	weight limit = 0;
	struct table_options table = { 0 };
	const struct cli_option options[] = {
		CLI_FLAG(0, "normalize", &normalize, "scale BEFORE to the total of AFTER"),
		CLI_FLAG(0, "delta", &delta, "write one column: after minus before"),
		CLI_FLAG(0, "report", &report, "rank functions by their change instead"),
		CLI_TABLE_OPTIONS(&table, "text on a terminal, else tsv"),
		CLI_PERCENT(0, "fail-above", &limit, "PCT",
		            "exit 1 if a total share grew by more points"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &plan, TO_COMPARE, argc, argv);
	bool is_gate = cli_given(cli, &limit);
	struct ranking ranking = { 0 };
	struct profile *sides[2], *profile;
	struct unit unit, before_unit, after_unit;
	bool is_by_amount;
	int status;

	check_usage(cli, &table, report, delta);
	for (size_t i = 0; i < 2; i++)
		sides[i] = read_side(cli, i, &plan, is_gate);
	unit = normalize ? sides[1]->unit : convert_units(cli, sides);
	before_unit = sides[0]->unit;
	after_unit = sides[1]->unit;
	if (normalize && !report)
		normalize_before(cli, sides[0], profile_total(sides[1]));
	profile = profile_compare(sides[0], sides[1]);
	profile->unit = unit;
	is_by_amount = !normalize && unit_measure(span_of(unit.name)).quantity == QUANTITY_SIZE;
	if (report || is_gate) {
		ranking_init(&ranking, profile, RANK_ALL, NULL);
		ranking_allow_for_signs(&ranking, profile);
		rank_changes(&ranking, is_by_amount);
	}
	if (report) {
		ranking.before.unit = before_unit;
		ranking.now.unit = after_unit;
		ranking_write_changes(&ranking, is_by_amount,
		                      cli_table_style(cli, &table, cli_usual_format(cli)),
		                      cli_output(cli));
	} else {
		if (delta)
			subtract_before(profile);
		cli_sort(cli, profile);
		folded_write(profile, cli_output(cli));
	}
	cli_check(cli, output_check(cli_output(cli), &cli->error));
	status = is_gate ? check_growth(cli, &ranking, limit) : EXIT_SUCCESS;
	ranking_release(&ranking);
	cli_finish(cli, status);
}
