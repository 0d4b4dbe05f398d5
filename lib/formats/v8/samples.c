#include "formats/v8/samples.h"

#include "base/median.h"

/* The interval is the median of about this many gaps, spread over the first times. */
#define GAPS_FOR_INTERVAL 512
#define TIMES_FOR_INTERVAL 16384

/* Bun records no idle samples, so a gap of this many times the median is a wait. */
#define LONGEST_GAP 100

/* V8 drops the root end of a stack that reaches these depths or one more, and does not mark it. */
#define CPU_DEPTH_LIMIT 255
#define HEAP_DEPTH_LIMIT 128
#define NOTE_CUT "stacks so deep that V8 may have cut off their root end"

struct timed_sample {
	int64_t time;
	uint32_t order, node;
};

struct adder {
	const struct v8_profile *profile;
	struct sink *sink;
	uint32_t thread;
	uint32_t *stacks; /* for each node; NO_ID until it is needed */
	struct frames path;
};

size_t v8_times_wanted(const struct sample_options *options)
{
	return needs_times(options) || options->timeline || options->weight == WEIGH_TIME
	               ? SIZE_MAX
	               : TIMES_FOR_INTERVAL;
}

/* The nested form has its start and end in seconds. */
static int64_t in_nanoseconds(const struct v8_profile *profile, weight time)
{
	return time_of(profile->is_nested ? time : time / 1000000);
}

int64_t v8_start(const struct v8_profile *profile)
{
	return in_nanoseconds(profile, profile->start);
}

static bool has_times(const struct v8_profile *profile)
{
	return profile->samples.count && profile->time_count >= profile->samples.count;
}

/* In nanoseconds; 0 if it is not known. */
static int64_t median_gap(const struct v8_profile *profile)
{
	size_t count = MIN(profile->times.count, TIMES_FOR_INTERVAL), taken = 0;
	const int64_t *times = profile->times.items;
	double gaps[GAPS_FOR_INTERVAL], median;

	for (size_t i = 1; i < count; i += count / GAPS_FOR_INTERVAL + 1)
		gaps[taken++] = (double)(times[i] - (profile->has_deltas ? 0 : times[i - 1]));
	median = median_of(gaps, taken);
	return median > 0 ? (int64_t)median : 0;
}

struct unit v8_unit(const struct v8_profile *profile, const struct sample_options *options)
{
	struct unit unit = { 0 };

	if (profile->is_heap)
		return unit_of(SPAN("inuse_space"), SPAN("bytes"));
	if (options->weight == WEIGH_TIME)
		return unit_of(SPAN("wall"), SPAN("microseconds"));
	unit.sampling = sampling_of(SPAN("cpu"), median_gap(profile));
	unit.sampling.is_measured = true;
	return unit;
}

/* Makes the stack of a node, and those of its callers that have none yet. */
static uint32_t make_stack(struct adder *adder, uint32_t node)
{
	const struct v8_node *nodes = adder->profile->nodes.items;
	uint32_t stack;

	for (; node != NO_ID && adder->stacks[node] == NO_ID; node = nodes[node].parent)
		ARRAY_PUSH(adder->path, node);
	stack = node == NO_ID ? sink_stack(adder->sink, NULL, 0) : adder->stacks[node];
	while (adder->path.count) {
		node = adder->path.items[--adder->path.count];
		if (nodes[node].frame != NO_ID)
			stack = sink_stack(adder->sink, (uint32_t[]){ stack, nodes[node].frame },
			                   2);
		adder->stacks[node] = stack;
	}
	return stack;
}

static ALWAYS_INLINE void add_sample(struct adder *adder, uint32_t node, int64_t time, weight value)
{
	uint32_t stack = adder->stacks[node];

	if (UNLIKELY(stack == NO_ID))
		stack = make_stack(adder, node);
	sink_add(adder->sink, (struct sample){ stack, adder->thread, time, value });
}

static int by_time(const void *first, const void *second)
{
	const struct timed_sample *a = first, *b = second;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

/* Samples can be recorded out of order. One more, at the end of the recording, follows them. */
static struct timed_sample *sort_samples(const struct v8_profile *profile)
{
	size_t count = profile->samples.count;
	struct timed_sample *samples = memory_alloc(count + 1, sizeof *samples);
	int64_t time = v8_start(profile);
	bool is_sorted = true;

	for (size_t i = 0; i < count; i++) {
		time = time_of(profile->times.items[i] + (profile->has_deltas ? time : 0));
		samples[i] = (struct timed_sample){ time, (uint32_t)i, profile->samples.items[i] };
		is_sorted &= !i || samples[i - 1].time <= time;
	}
	if (!is_sorted)
		memory_sort(samples, count, sizeof *samples, by_time);
	samples[count].time = MAX(in_nanoseconds(profile, profile->end), samples[count - 1].time);
	return samples;
}

static weight microseconds(int64_t nanoseconds)
{
	return WEIGHT(nanoseconds) / 1000;
}

/* In time, a sample lasts until the next. */
static void add_timed_samples(struct adder *adder, int64_t origin)
{
	struct sink *sink = adder->sink;
	struct timed_sample *samples = sort_samples(adder->profile);
	bool weighs_time = sink->options->weight == WEIGH_TIME;
	int64_t median = weighs_time ? median_gap(adder->profile) : 0;
	uint32_t idle =
		sink_stack(sink, (uint32_t[]){ profile_frame(sink->profile, SPAN("(idle)")) }, 1);

	for (size_t i = 0; i < adder->profile->samples.count; i++) {
		int64_t time = samples[i].time - origin,
			gap = samples[i + 1].time - samples[i].time;
		bool is_wait = median && gap > (weight)median * LONGEST_GAP;

		add_sample(adder, samples[i].node, time,
		           weighs_time ? microseconds(is_wait ? median : gap) : WEIGHT(1));
		if (is_wait)
			sink_add(sink, (struct sample){ idle, adder->thread, time + median,
			                                microseconds(gap - median) });
	}
	free(samples);
}

/* What one sample weighs if they have no times, and so share the recording's length evenly. */
static weight mean_interval(const struct v8_profile *profile)
{
	weight count = (weight)profile->samples.count;

	for (size_t i = 0; !profile->samples.count && i < profile->nodes.count; i++)
		count += profile->nodes.items[i].self;
	return count ? microseconds(in_nanoseconds(profile, profile->end) - v8_start(profile)) /
	                       count
	             : 0;
}

/* A node's hitCount disagrees with the samples, so it serves only where there are none. */
static void add_untimed_samples(struct adder *adder, weight each)
{
	const struct v8_profile *profile = adder->profile;

	for (size_t i = 0; i < profile->samples.count; i++)
		add_sample(adder, profile->samples.items[i], NO_TIME, each);
	for (uint32_t i = 0; !profile->samples.count && i < profile->nodes.count; i++)
		if (profile->nodes.items[i].self)
			add_sample(
				adder, i, NO_TIME,
				weight_scale(each, profile->nodes.items[i].self, 1, ROUND_NEAREST));
}

static bool check_weights(const struct v8_profile *profile, const struct sample_options *options,
                          struct error *error)
{
	if (profile->is_heap)
		return true;
	if (profile->nodes.count && !profile->has_samples && !profile->has_hits)
		return FAIL(error,
		            "not a V8 profile: it has no 'samples', 'hitCount' or 'selfSize'");
	if (v8_times_wanted(options) == SIZE_MAX && profile->time_count &&
	    profile->time_count < profile->samples.count)
		return FAIL(error,
		            "it has %zu samples but only %zu times, so it can only be counted",
		            profile->samples.count, profile->time_count);
	if (options->weight == WEIGH_TIME && !has_times(profile) && profile->nodes.count &&
	    profile->end <= profile->start)
		return FAIL(error,
		            "it has neither 'timeDeltas' nor a length; leave out --weight=time");
	return true;
}

static uint64_t count_cut_stacks(const struct adder *adder)
{
	uint32_t limit = adder->profile->is_heap ? HEAP_DEPTH_LIMIT : CPU_DEPTH_LIMIT;
	uint64_t count = 0;

	for (size_t i = 0; i < adder->profile->nodes.count; i++)
		count += adder->stacks[i] != NO_ID &&
		         stack_table_depth(&adder->sink->stacks, adder->stacks[i]) - limit <= 1;
	return count;
}

bool v8_add_samples(struct v8_profile *profile, struct parser *parser, uint32_t thread,
                    int64_t origin)
{
	const struct sample_options *options = parser->sink.options;
	struct adder adder = { .profile = profile, .sink = &parser->sink, .thread = thread };
	bool weighs_time = options->weight == WEIGH_TIME && !profile->is_heap;

	if (!v8_link_nodes(profile, &parser->error) ||
	    !check_weights(profile, options, &parser->error))
		return false;
	if (!profile->samples.count)
		parser_lacks(parser, KNOWS_ORDER);
	adder.stacks = ids_new(profile->nodes.count);
	if (has_times(profile) && v8_times_wanted(options) == SIZE_MAX)
		add_timed_samples(&adder, origin);
	else
		add_untimed_samples(&adder, weighs_time ? mean_interval(profile) : WEIGHT(1));
	job_count(&parser->job, parser_position(parser, 0), NOTE_CUT, count_cut_stacks(&adder));
	free(adder.stacks);
	ARRAY_RELEASE(adder.path);
	return true;
}
