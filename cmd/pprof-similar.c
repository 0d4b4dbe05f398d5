/* pprof-similar: tell whether profiles are alike. */
#include "base/parallel.h"
#include "base/text.h"
#include "cli/sample_table.h"
#include "formats/table.h"
#include "ops/shares_read.h"
#include "ops/similar.h"

static const struct about about = {
	.name = "pprof-similar",
	.operands = "BASE [OTHER]...",
	.summary = "Score profiles of any format against BASE; exit 1 if one is unlike it.",
	.example = "pprof-similar --threshold 0.8 --explain 10 default.pgo profiles/",
};

struct side {
	struct shares shares;
	struct notes notes;
	bool ok;
	struct error error;
};

struct comparison {
	struct cli *cli;
	struct share_options options;
	double threshold;
	uint64_t explain;
	bool matrix, is_unlike;
	struct side **sides;
	struct buffer report; /* held back until every input has proved good */
};

static void read_side(void *context, unsigned worker, size_t index)
{
	struct comparison *comparison = context;
	struct side *side = comparison->sides[index] = memory_zeroed(1, sizeof *side);
	struct job job = cli_operand_job(comparison->cli, index);

	(void)worker;
	/* Operands are read side by side, and together they may hold only a few files open. */
	job.threads =
		MIN(job.threads,
	            MAX_THREADS / (unsigned)MIN(job.threads, comparison->cli->operands.count));
	job.notes = &side->notes;
	side->ok =
		shares_read(&side->shares, input_name(comparison->cli->operands.items[index].name),
	                    &job, &comparison->options, &side->error);
}

static bool add_score(struct comparison *comparison, size_t base, size_t other)
{
	double score;

	if (!similarity(&comparison->sides[base]->shares, &comparison->sides[other]->shares, &score,
	                &comparison->cli->error))
		return false;
	comparison->is_unlike |= !similarity_reaches(score, comparison->threshold);
	buffer_printf(&comparison->report, "%.6f\t", score);
	return true;
}

static void end_row(struct comparison *comparison, size_t index)
{
	text_add_printable(&comparison->report,
	                   span_of(comparison->cli->operands.items[index].name));
	buffer_add_char(&comparison->report, '\n');
}

static bool compare_side(void *context, unsigned worker, size_t index)
{
	struct comparison *comparison = context;
	struct side *side = comparison->sides[index];

	(void)worker;
	notes_absorb(&comparison->cli->notes, &side->notes);
	if (!side->ok)
		comparison->cli->error = side->error;
	if (!side->ok || !index || comparison->matrix)
		return side->ok;
	if (!add_score(comparison, 0, index))
		return false;
	end_row(comparison, index);
	if (comparison->explain)
		similarity_explain(&comparison->sides[0]->shares, &side->shares,
		                   comparison->explain, &comparison->report);
	shares_release(&side->shares);
	free(side);
	return true;
}

static void compare_all(struct comparison *comparison)
{
	struct cli *cli = comparison->cli;
	size_t count = cli->operands.count;
	struct pipeline pipeline = {
		.count = count, .prepare = read_side, .deliver = compare_side, .context = comparison
	};

	comparison->sides = cli_own(cli, memory_zeroed(count, sizeof(struct side *)));
	cli_check(cli, job_run(&cli->job, pipeline));
	for (size_t row = 0; comparison->matrix && row < count; row++) {
		for (size_t column = 0; column < count; column++)
			cli_check(cli, add_score(comparison, row, column));
		end_row(comparison, row);
	}
}

int main(int argc, char **argv)
{
	static struct comparison comparison = { .options.plan.others = all_formats };
	weight threshold = WEIGHT(7) / 10;
	unsigned by = BY_SITE;
	bool quiet = false;
	const struct cli_option options[] = {
		CLI_NUMBER('t', "threshold", &threshold, "X",
		           "the least score that passes (default: 0.7)"),
		CLI_CHOICE(0, "by", &by, "site|self|total|stack|call",
		           "what is compared (default: site)"),
		CLI_LIST(0, "ignore", &comparison.options.ignored, "PREFIX",
		         "functions to leave out (default: runtime.)"),
		CLI_COUNT(0, "explain", &comparison.explain, "N",
		          "list the N keys whose shares differ most"),
		CLI_FLAG(0, "matrix", &comparison.matrix, "compare all pairs"),
		CLI_FLAG('q', "quiet", &quiet, "answer by exit status alone"),
		CLI_END,
	};
	struct cli *cli = cli_start_reading(&about, options, &comparison.options.plan, TO_COMPARE,
	                                    argc, argv);

	if (threshold < 0 || threshold > WEIGHT(1))
		cli_usage(cli, "--threshold needs a number from 0 to 1");
	if (comparison.matrix && comparison.explain)
		cli_usage(cli, "--matrix and --explain cannot both be used");
	if (!cli->operands.count ||
	    (cli->operands.count == 1 && strcmp(cli->operands.items[0].name, "-") == 0))
		cli_usage(cli, "name a BASE profile to compare with");
	if (cli->operands.count == 1)
		cli_add_operand(cli, "-");
	if (!comparison.options.ignored.count)
		ARRAY_PUSH(comparison.options.ignored, "runtime.");
	comparison.cli = cli;
	comparison.options.by = by;
	comparison.threshold = weight_to_double(threshold);
	compare_all(&comparison);
	if (!quiet)
		output_write(cli_output(cli), buffer_span(&comparison.report));
	cli_finish(cli, comparison.is_unlike ? EXIT_NEGATIVE : EXIT_SUCCESS);
}
