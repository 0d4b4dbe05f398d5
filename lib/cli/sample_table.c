#include "cli/sample_table.h"

#include "base/pattern.h"

#define MOST_SAMPLE_OPTIONS 9

/* Beside the KNOWS_ bits, what a program must offer for an option to be of use. */
enum {
	HAS_WEIGHTS = KNOWS_ADDRESS << 1,
	HAS_TYPES = HAS_WEIGHTS << 1,
	HAS_FILE_ROOTS = HAS_TYPES << 1,
};

/* Reads seconds, or a number that ends in `ms` or `s`, as nanoseconds. */
static bool parse_time(struct span text, int64_t *time)
{
	bool is_milliseconds = span_chop(&text, SPAN("ms"));
	weight value;

	if (!is_milliseconds)
		span_chop(&text, SPAN("s"));
	if (!weight_parse(text, &value) || value < 0)
		return false;
	*time = time_of(is_milliseconds ? value / 1000 : value);
	return true;
}

static bool option_range(const struct cli_option *option, const char *value, struct error *error)
{
	struct time_range *range = option->target;
	const char *dots = strstr(value, "..");

	*range = (struct time_range){ true, INT64_MIN, INT64_MAX };
	if (!dots || dots[2] == '.' ||
	    (dots > value && !parse_time(span_between(value, dots), &range->from)) ||
	    (dots[2] && !parse_time(span_of(dots + 2), &range->to)))
		return FAIL(error, "a range such as 1.5..2, 300ms..400ms or 10..");
	return range->from < range->to || FAIL(error, "a range that ends after it starts");
}

static bool option_step(const struct cli_option *option, const char *value, struct error *error)
{
	int64_t *step = option->target;

	*step = STEP_AUTO;
	return strcmp(value, "auto") == 0 || (parse_time(span_of(value), step) && *step) ||
	       FAIL(error, "a time such as 100ms or 2s, or auto");
}

bool option_type(const struct cli_option *option, const char *value, struct error *error)
{
	struct string_list *types = option->target;

	types->count = 0;
	return option_list(option, value, error);
}

static bool option_weighing(const struct cli_option *option, const char *value, struct error *error)
{
	struct cli_option choice = *option;
	unsigned index;

	choice.target = &index;
	if (!option_choice(&choice, value, error))
		return false;
	*(enum weighing *)option->target = index ? WEIGH_TIME : WEIGH_SAMPLES;
	return true;
}

/* A pattern serves one thread at a time. It is tried only once on each name. */
static bool test_thread(void *pattern, struct span name, bool *matches, struct error *error)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	bool ok;

	pthread_mutex_lock(&mutex);
	ok = pattern_test(pattern, name, matches, error);
	pthread_mutex_unlock(&mutex);
	return ok;
}

void cli_compile_filter(struct cli *cli, struct thread_filter *filter)
{
	if (!filter->source)
		return;
	filter->pattern = cli_own(cli, pattern_new(filter->source, &cli->error));
	filter->test = test_thread;
	cli_check(cli, filter->pattern != NULL);
}

static unsigned offer_of(const struct read_plan *plan, enum purpose purpose)
{
	unsigned offer = plan->others ? KNOWS_ALL : plan->format->knows;

	offer |= offer ? HAS_WEIGHTS | HAS_TYPES : 0;
	offer |= purpose == TO_COMPARE ? 0 : HAS_FILE_ROOTS;
	return purpose == TO_CONVERT ? offer : offer & ~(unsigned)KNOWS_ORDER;
}

/* Fills `table`, which is all zeros, with the rows that `offer` allows and `own` does not hide. */
static void select_rows(struct cli_option *table, struct sample_options *samples, unsigned offer,
                        const struct cli_option *own)
{
	const struct {
		unsigned needs;
		struct cli_option option;
	} rows[MOST_SAMPLE_OPTIONS] = {
		{ KNOWS_TIME,
		  CLI_OPTION(option_range, struct time_range, 0, "during", &samples->during, "A..B",
		             "keep the samples from second A up to B") },
		{ KNOWS_THREAD, CLI_TEXT(0, "only-thread", &samples->only_thread.source, "RE",
		                         "keep the threads whose name matches") },
		{ HAS_FILE_ROOTS, CLI_FLAG(0, "label-files", &samples->label_files,
		                           "add the input's path as a root frame") },
		{ KNOWS_TIME, CLI_OPTION(option_step, int64_t, 0, "by-time", &samples->step, "STEP",
		                         "add the slice of time as a root frame") },
		{ KNOWS_THREAD,
		  CLI_FLAG(0, "by-thread", &samples->by_thread, "add the thread as a root frame") },
		{ KNOWS_LINE,
		  CLI_FLAG(0, "lines", &samples->lines, "add the file and line to each frame") },
		{ KNOWS_ORDER, CLI_FLAG(0, "timeline", &samples->timeline,
		                        "keep time order, for a flame chart") },
		{ HAS_WEIGHTS,
		  CLI_OPTION(option_weighing, enum weighing, 0, "weight", &samples->weight,
		             "samples|time", "count samples, or weigh them in time") },
		{ HAS_TYPES, CLI_OPTION(option_type, struct string_list, 0, "type", &samples->types,
		                        "NAME", "the sample type, event or map to take") },
	};

	for (size_t i = 0; i < LENGTH(rows); i++)
		if (offer & rows[i].needs && !options_find(own, span_of(rows[i].option.name)))
			*table++ = rows[i].option;
}

struct cli *cli_start_reading(const struct about *about, const struct cli_option *options,
                              struct read_plan *plan, enum purpose purpose, int argc, char **argv)
{
	struct cli_option samples[MOST_SAMPLE_OPTIONS + 1] = { 0 };
	const struct cli_option names[] = { CLI_NAME_OPTIONS(&plan->names), CLI_END };
	const struct cli_option addresses[] = {
		CLI_FLAG(0, "no-inline", &plan->samples.no_inline, "leave out inlined functions"),
		CLI_TEXT(0, "symfs", &plan->samples.symfs, "DIR",
		         "look for binaries and symbols below DIR, and nowhere else"),
		CLI_TEXT(0, "kallsyms", &plan->samples.kallsyms, "FILE",
		         "take the kernel's symbols from FILE"),
		CLI_END,
	};
	bool reads_addresses =
		plan->others || (plan->format->twin && plan->format->twin->knows & KNOWS_ADDRESS);
	const struct option_group groups[] = {
		{ "Samples (foldutils-samples(7))", samples },
		{ "Names (foldutils-names(7))", names },
		{ reads_addresses ? "perf.data (foldutils-perf-data(7))" : NULL,
		  reads_addresses ? addresses : NULL },
		{ 0 },
	};
	struct cli *cli;

	select_rows(samples, &plan->samples, offer_of(plan, purpose), options);
	cli = cli_start_with(about, options, groups, argc, argv);
	cli_compile_filter(cli, &plan->samples.only_thread);
	if (purpose == TO_COMPARE && plan->samples.step == STEP_AUTO)
		cli_usage(cli,
		          "--by-time needs a time here, so that all inputs get the same slices");
	return cli;
}
