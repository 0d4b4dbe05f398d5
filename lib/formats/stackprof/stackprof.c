#include "formats/stackprof/stackprof.h"

#include "formats/stackprof/load.h"
#include "formats/stackprof/period.h"

#define NOTE_MISSED                                                                                    \
	"dumps left as recorded, since they missed the threads that did the work and attaching would " \
	"blame code that never waited (record with a stackprof newer than 0.2.21, or use --io=attach " \
	"and --gc=attach to override)"

struct adder {
	const struct dump *dump;
	struct sink *sink;
	int64_t start;        /* the time of the first sample, in microseconds */
	struct id_map frames; /* by the index of a frame and a line */
	struct id_map stacks; /* by the sequences of a run */
	struct frames stack;
};

static bool has_mode(const struct dump *dump, const char *mode)
{
	return span_equal(buffer_span(&dump->mode), span_of(mode));
}

/* The deltas are wall time, which says nothing of how long a process was on the CPU. */
static bool uses_deltas(const struct dump *dump)
{
	return !has_mode(dump, "cpu") && dump->deltas.count == (uint64_t)dump->recorded;
}

/* Where lines were not recorded, a frame has the one where it is defined. */
static uint32_t frame_at(struct adder *adder, uint32_t index, uint32_t line)
{
	const struct dump_frame *frame = &adder->dump->frames.items[index];
	uint64_t key = (uint64_t)line << 32 | index;
	uint32_t id = id_map_get(&adder->frames, key);

	if (id != NO_ID)
		return id;
	return id_map_add(&adder->frames, key,
	                  sink_frame(adder->sink, &(struct frame){ .function = frame->name,
	                                                           .file = frame->file,
	                                                           .line = line ? (int32_t)line
	                                                                        : frame->line }));
}

static uint32_t stack_of(struct adder *adder, struct dump_run run)
{
	struct sequence frames = dump_sequence(adder->dump, run.stack);
	struct sequence lines = dump_sequence(adder->dump, run.lines);
	uint64_t key = (uint64_t)run.lines << 32 | run.stack;
	uint32_t id = id_map_get(&adder->stacks, key);

	if (id != NO_ID)
		return id;
	ARRAY_RESERVE(adder->stack, frames.count);
	for (size_t i = 0; i < frames.count; i++)
		adder->stack.items[i] =
			frame_at(adder, frames.items[i], lines.count ? lines.items[i] : 0);
	return id_map_add(&adder->stacks, key,
	                  sink_stack(adder->sink, adder->stack.items, frames.count));
}

/* The weight of `count` samples from `first` on. A clock that ran backward gives no time. */
static weight weigh(const struct adder *adder, size_t first, int64_t count)
{
	const struct dump *dump = adder->dump;
	weight time = 0;

	if (adder->sink->options->weight != WEIGH_TIME)
		return WEIGHT(count);
	if (!uses_deltas(dump))
		return weight_scale(WEIGHT(count), dump->period, 1, ROUND_NEAREST);
	for (size_t i = first; i < first + (size_t)count; i++)
		time += WEIGHT(MAX(dump->deltas.items[i], 0));
	return time;
}

/* A run is one sample to the sink, unless times matter. */
static void add_runs(struct adder *adder)
{
	const struct dump *dump = adder->dump;
	bool is_timed = needs_times(adder->sink->options) &&
	                dump->timestamps.count == (uint64_t)dump->recorded;

	for (size_t i = 0, at = 0; i < dump->runs.count; i++) {
		struct dump_run run = dump->runs.items[i];
		struct sample sample = { .stack = stack_of(adder, run), .time = NO_TIME };
		int64_t step = is_timed ? 1 : run.count;

		for (size_t end = at + (size_t)run.count; at < end; at += (size_t)step) {
			if (is_timed)
				sample.time = time_of(
					((weight)dump->timestamps.items[at] - adder->start) * 1000);
			sample.value = weigh(adder, at, step);
			sink_add(adder->sink, sample);
		}
	}
}

/* Older versions record only the deltas. They must be summed before any sample is dropped. */
static void derive_timestamps(struct dump *dump)
{
	int64_t time = 0;

	if (dump->timestamps.count == (uint64_t)dump->recorded)
		return;
	dump->timestamps.count = 0;
	for (size_t i = 0; i < dump->deltas.count; i++)
		ARRAY_PUSH(dump->timestamps, time = time_of((weight)time + dump->deltas.items[i]));
}

static bool select_mode(struct parser *parser, const struct dump *dump)
{
	struct span mode = buffer_span(&dump->mode);
	bool is_timer = !has_mode(dump, "object");
	struct unit unit = { .sampling = sampling_of(mode, time_of((weight)dump->interval.value *
		                                                   (is_timer ? 1000 : 1))) };

	unit.sampling.is_time &= is_timer;
	if (parser->sink.options->weight == WEIGH_TIME && is_timer) {
		if (dump->recorded && !uses_deltas(dump) && dump->period <= 0)
			return FAIL(
				&parser->error,
				"it has neither an interval nor a time for each sample; leave out --weight=time");
		unit = unit_of(has_mode(dump, "cpu") ? mode : SPAN("wall"), SPAN("microseconds"));
	}
	sink_select(&parser->sink, mode, &unit);
	return true;
}

static bool load_dump(struct parser *parser, struct input *input, uint64_t *line)
{
	const struct stackprof_options *options = parser->options;
	const struct sample_options *samples = parser->sink.options;
	struct dump own = { 0 }, *dump = options->kept ? options->kept : &own;
	struct dump_wants wants = { samples->lines || options->kept, options->kept != NULL };
	struct adder adder = { .dump = dump, .sink = &parser->sink };
	bool ok = dump_load(dump, input, wants, parser->job.threads, line, &parser->error);

	if (ok) {
		dump->period = samples->weight == WEIGH_TIME && has_mode(dump, "cpu")
		                       ? dump_cpu_period(dump)
		                       : dump->interval.value;
		if (needs_times(samples))
			derive_timestamps(dump);
		adder.start = dump->timestamps.count ? dump->timestamps.items[0] : 0;
		job_count(&parser->job, parser_position(parser, 0), NOTE_MISSED,
		          !dump_clean(dump, &options->rules));
	}
	if (ok && !options->kept && (ok = select_mode(parser, dump)))
		add_runs(&adder);
	if (!ok || !options->kept)
		dump_release(dump);
	id_map_release(&adder.frames);
	id_map_release(&adder.stacks);
	ARRAY_RELEASE(adder.stack);
	return ok;
}

const struct format stackprof_format = {
	.probe = &stackprof_probe,
	.defaults = &(
		const struct stackprof_options){ .rules = { .gc = CLEAN_AUTO, .io = CLEAN_AUTO } },
	.whole = &(const struct file_format){ .load = load_dump },
	.knows = KNOWS_TIME | KNOWS_ORDER | KNOWS_LINE,
};
