#include "cli/runs.h"

#include "ops/outliers.h"
#include "ops/stable_names.h"

#define EMPTY_RUN "the input is empty; an earlier command may have failed, so record this run again"

/* The run that one worker has in hand. */
struct slot {
	struct profile profile;
	struct ranking ranking;
	struct notes notes;
	struct error error;
	bool ok;
};

struct reading {
	struct cli *cli;
	const struct read_plan *plan;
	struct runs *runs;
	struct agreement agreement;
	struct slot *slots;
};

static void read_run(void *context, unsigned worker, size_t file)
{
	struct reading *reading = context;
	const struct job *all = &reading->cli->job;
	struct slot *slot = &reading->slots[worker];
	struct job job = job_part(all, file, 1);

	ranking_release(&slot->ranking);
	profile_release(&slot->profile);
	job.threads = (unsigned)MAX(all->threads / all->files.count, 1);
	job.notes = &slot->notes;
	job.allows_empty = true;
	slot->profile = (struct profile){ .threads = job.threads };
	slot->ok = read_profile(&job, reading->plan, &slot->profile, &slot->error);
	if (!slot->ok)
		return;
	profile_stabilize_names(&slot->profile, root_count(&reading->plan->samples),
	                        reading->plan->samples.lines);
	ranking_init(&slot->ranking, &slot->profile, RANK_ALL, NULL);
}

static bool keep_run(void *context, unsigned worker, size_t file)
{
	struct reading *reading = context;
	struct cli *cli = reading->cli;
	struct slot *slot = &reading->slots[worker];
	const char *name = job_position(&cli->job, file, 0).name;
	bool was_skipped = cli->job.lenient && slot->profile.had_no_input && slot->notes.list.count;

	notes_absorb(&cli->notes, &slot->notes);
	if (!slot->ok) {
		cli->error = slot->error;
		return false;
	}
	if (was_skipped)
		return true;
	if (!slot->ranking.now.total && !slot->ranking.has_negative)
		return FAIL(&cli->error, "%s: " EMPTY_RUN, name);
	if (slot->ranking.now.total <= 0)
		return FAIL(&cli->error, "%s: the total of a run must be above zero", name);
	if (!agreement_add(&reading->agreement, &slot->profile.unit, name, true, &cli->error))
		return false;
	runs_add(reading->runs, name, file < cli->operands.items[0].end, &slot->ranking);
	runs_add_calls(reading->runs, &slot->profile);
	return true;
}

static void check_count(struct cli *cli, size_t side, size_t count)
{
	if (count < LEAST_RUNS)
		cli_die(cli,
		        "%s: too few runs: %zu; each side must be a directory of at least %d, a file for each (folded-diff compares two single profiles)",
		        input_name(cli->operands.items[side].name), count, LEAST_RUNS);
}

/* Those of the side before come first among the runs that were set aside. */
static void check_remaining(struct cli *cli, const struct runs *runs)
{
	const struct run *run;

	if (MIN(runs->before_count, runs->list.count - runs->before_count) >= LEAST_RUNS)
		return;
	run = runs->before_count < LEAST_RUNS ? runs->set_aside.items
	                                      : &ARRAY_LAST(runs->set_aside);
	cli_die(cli,
	        "%s: its total is %.3g times the median of its side, and without it there are too few runs; record it again",
	        run->name, run->ratio);
}

void cli_read_runs(struct cli *cli, const struct read_plan *plan, struct runs *runs)
{
	struct reading reading = { .cli = cli,
		                   .plan = plan,
		                   .agreement.mixing = MIX_NOTHING,
		                   .runs = runs,
		                   .slots = memory_zeroed(cli->job.threads, sizeof(struct slot)) };
	struct pipeline pipeline = { .count = cli->job.files.count,
		                     .prepare = read_run,
		                     .deliver = keep_run,
		                     .context = &reading };

	cli_own(cli, reading.slots);
	cli_check(cli, job_run(&cli->job, pipeline));
	check_count(cli, 0, runs->before_count);
	check_count(cli, 1, runs->list.count - runs->before_count);
	runs_set_unit(runs, &reading.agreement);
	runs_set_outliers_aside(runs);
	check_remaining(cli, runs);
}
