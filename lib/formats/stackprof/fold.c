#include "formats/stackprof/fold.h"

#include <inttypes.h>

#include "formats/stackprof/load.h"
#include "formats/stackprof/period.h"
#include "profile/names.h"

#define NOTE_MISSED                                                                                    \
	"dumps left as recorded, since they missed the threads that did the work and attaching would " \
	"blame code that never waited (record with a stackprof newer than 0.2.21, or use --io=attach " \
	"and --gc=attach to override)"

struct folder {
	const struct fold_options *options;
	struct profile *profile;
	struct error *error;

	/* Counts have no unit, so the first dump that has samples says what they stand for. */
	const char *first_file;
	struct buffer mode;
	int64_t interval;

	struct interner sites; /* of the dump being added: pairs of a frame and a line */
	struct frames named, stack;
	struct buffer name;
};

static bool check_counts(struct folder *folder, const struct dump *dump, const char *file)
{
	struct span mode = buffer_span(&dump->mode);

	if (!folder->first_file) {
		folder->first_file = file;
		folder->interval = dump->interval.value;
		buffer_set(&folder->mode, mode);
	}
	if (!span_equal(mode, buffer_span(&folder->mode)))
		return FAIL(folder->error,
		            "its mode is %s, but that of %s is %s; clean each mode by itself",
		            EXCERPT(mode), folder->first_file, EXCERPT(buffer_span(&folder->mode)));
	if (dump->interval.value != folder->interval)
		return FAIL(folder->error,
		            "its interval is %" PRId64 ", but that of %s is %" PRId64
		            ", so their samples cannot be added; use --weight=time",
		            dump->interval.value, folder->first_file, folder->interval);
	return true;
}

static bool is_of_cpu(const struct dump *dump)
{
	return span_equal(buffer_span(&dump->mode), SPAN("cpu"));
}

/* The deltas are wall time, which says nothing of how long a process was on the CPU. */
static bool uses_deltas(const struct dump *dump)
{
	return !is_of_cpu(dump) && dump->deltas.count == (uint64_t)dump->recorded;
}

static bool check_time(const struct dump *dump, struct error *error)
{
	if (span_equal(buffer_span(&dump->mode), SPAN("object")))
		return FAIL(
			error,
			"its mode is object, which counts allocations and not time; leave out --weight=time");
	return uses_deltas(dump) || dump->period > 0 ||
	       FAIL(error,
	            "it has neither an interval nor a time for each sample; leave out --weight=time");
}

/* `first` is the number of samples before the run. A clock that ran backward gives no time. */
static weight time_of(const struct dump *dump, struct dump_run run, size_t first)
{
	weight time = 0;

	if (!uses_deltas(dump))
		return weight_scale(WEIGHT(run.count), dump->period, 1, ROUND_NEAREST);
	for (size_t i = first; i < first + (size_t)run.count; i++)
		time += WEIGHT(MAX(dump->deltas.items[i], 0));
	return time;
}

/* Where lines were not recorded, a frame has the one where it is defined. */
static uint32_t name_site(struct folder *folder, const struct dump *dump, uint32_t index,
                          uint32_t line)
{
	const uint32_t site[] = { index, line };
	uint32_t id = interner_add_bytes(&folder->sites, site, sizeof site);

	if (id == folder->named.count) {
		const struct dump_frame *frame = &dump->frames.items[index];

		buffer_set(&folder->name, frame->name);
		if (folder->options->lines)
			name_add_source(&folder->name, frame->file,
			                line ? (int32_t)line : frame->line);
		ARRAY_PUSH(folder->named,
		           profile_frame(folder->profile, buffer_span(&folder->name)));
	}
	return folder->named.items[id];
}

static void add_run(struct folder *folder, const struct dump *dump, struct dump_run run,
                    weight value)
{
	struct sequence stack = dump_sequence(dump, run.stack),
			lines = dump_sequence(dump, run.lines);

	ARRAY_RESERVE(folder->stack, stack.count);
	for (size_t i = 0; i < stack.count; i++)
		folder->stack.items[i] =
			lines.count && lines.items[i]
				? name_site(folder, dump, stack.items[i], lines.items[i])
				: folder->named.items[stack.items[i]];
	profile_add(folder->profile, folder->stack.items, stack.count, value);
}

/* The summed weights of one stack, for each set of lines that it has. */
struct run_sum {
	struct dump_run run;
	weight value;
};

struct run_sums {
	struct interner keys;
	ARRAY(struct run_sum) list;
};

/* Runs are summed before their frames are named, so that a deep stack that recurs is walked once.
 */
static void sum_run(struct run_sums *sums, struct dump_run run, weight value, bool keeps_order)
{
	const uint32_t key[] = { run.stack, run.lines };
	size_t index =
		keeps_order ? sums->list.count : interner_add_bytes(&sums->keys, key, sizeof key);

	if (index == sums->list.count)
		ARRAY_PUSH(sums->list, (struct run_sum){ run, 0 });
	weight_add(&sums->list.items[index].value, value);
}

static void add_dump(struct folder *folder, const struct dump *dump)
{
	struct run_sums sums = { 0 };
	size_t first = 0;

	/* The sites of no line come first, so that their ids are the frames' indexes. */
	interner_release(&folder->sites);
	folder->named.count = 0;
	for (uint32_t i = 0; i < dump->frames.count; i++)
		name_site(folder, dump, i, 0);
	for (size_t i = 0; i < dump->runs.count; i++) {
		struct dump_run run = dump->runs.items[i];
		weight value =
			folder->options->by_time ? time_of(dump, run, first) : WEIGHT(run.count);

		if (value)
			sum_run(&sums, run, value, folder->profile->keeps_order);
		first += (size_t)run.count;
	}
	for (size_t i = 0; i < sums.list.count; i++)
		add_run(folder, dump, sums.list.items[i].run, sums.list.items[i].value);
	profile_flush(folder->profile);
	interner_release(&sums.keys);
	ARRAY_RELEASE(sums.list);
}

static void release_dump(void *state)
{
	dump_release(state);
}

static bool load_dump(struct parser *parser, struct input *input, uint64_t *line)
{
	const struct fold_options *options = parser->options;
	const struct dump_wants wants = { .lines = options->lines || options->kept,
		                          .members = options->kept != NULL };
	struct dump *dump = parser->state;

	dump_release(dump);
	if (!dump_load(dump, input, wants, parser->job.threads, line, &parser->error))
		return false;
	dump->period =
		options->by_time && is_of_cpu(dump) ? dump_cpu_period(dump) : dump->interval.value;
	if (!dump_clean(dump, &options->rules))
		tally_add(tallies_get(parser->job.notes, SPAN(NOTE_MISSED)), 1,
		          parser_position(parser, 0), SPAN(""));
	return true;
}

static bool emit_dump(struct parser *parser)
{
	const struct fold_options *options = parser->options;
	struct folder *folder = parser->shared;
	struct dump *dump = parser->state;
	struct unit time =
		unit_of(is_of_cpu(dump) ? SPAN("cpu") : SPAN("wall"), SPAN("microseconds"));

	if (options->kept) {
		*options->kept = *dump;
		*dump = (struct dump){ 0 };
		return true;
	}
	if (options->by_time)
		parser_select(parser, NULL, SPAN(""), &time);
	if (!dump->recorded)
		return true;
	folder->options = options;
	folder->profile = parser->profile;
	folder->error = &parser->error;
	if (options->by_time ? !check_time(dump, &parser->error)
	                     : !check_counts(folder, dump, parser_position(parser, 0).name))
		return false;
	add_dump(folder, dump);
	return true;
}

static void release_folder(void *shared)
{
	struct folder *folder = shared;

	buffer_release(&folder->mode);
	interner_release(&folder->sites);
	ARRAY_RELEASE(folder->named);
	ARRAY_RELEASE(folder->stack);
	buffer_release(&folder->name);
}

static const struct file_format dump_files = {
	.state_size = sizeof(struct dump),
	.shared_size = sizeof(struct folder),
	.load = load_dump,
	.emit = emit_dump,
	.release_state = release_dump,
	.release_shared = release_folder,
};

const struct format stackprof_format = {
	.probe = &stackprof_probe,
	.defaults = &(const struct fold_options){ .rules = { .gc = CLEAN_AUTO, .io = CLEAN_AUTO } },
	.whole = &dump_files,
};
