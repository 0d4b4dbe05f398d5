/* Weighs the nodes of a V8 profile, and adds their stacks. */
#include "formats/v8/model.h"
#include "formats/v8/v8.h"

#define MICROSECONDS 1000000

struct sample {
	weight time;
	size_t order;
};

struct folder {
	const struct v8_profile *v8;
	struct profile *profile;
	uint32_t *frames; /* for each name, its frame; NO_ID until it is needed */
	weight *sums;     /* for each node; NULL if samples keep their order */
	struct frames stack;
};

static void add_stack(struct folder *folder, uint32_t leaf, weight value)
{
	const struct v8_node *nodes = folder->v8->nodes.items;
	struct frames *stack = &folder->stack;

	if (!value)
		return;
	stack->count = 0;
	for (uint32_t at = leaf; at != NO_ID; at = nodes[at].parent) {
		uint32_t name = nodes[at].name;

		if (name == NO_ID)
			continue;
		if (UNLIKELY(folder->frames[name] == NO_ID))
			folder->frames[name] = profile_frame(
				folder->profile, interner_get(&folder->v8->names, name));
		ARRAY_PUSH(*stack, folder->frames[name]);
	}
	frames_reverse(stack->items, stack->count);
	profile_add(folder->profile, stack->items, stack->count, value);
}

static void add_sample(struct folder *folder, uint32_t node, weight value)
{
	if (folder->sums)
		weight_add(&folder->sums[node], value);
	else
		add_stack(folder, node, value);
}

static weight in_microseconds(const struct v8_profile *v8, weight time)
{
	return v8->is_nested ? time * MICROSECONDS : time;
}

static bool has_times(const struct v8_profile *v8)
{
	return v8->samples.count && v8->times.count >= v8->samples.count;
}

static int by_time(const void *first, const void *second)
{
	const struct sample *a = first, *b = second;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

/* Samples can be recorded out of order. Each lasts until the next, and the last until the end. */
static void add_timed_samples(struct folder *folder, bool weighs_time)
{
	const struct v8_profile *v8 = folder->v8;
	size_t count = v8->samples.count;
	struct sample *samples = memory_alloc(count + 1, sizeof *samples);
	weight time = in_microseconds(v8, v8->start);

	for (size_t i = 0; i < count; i++) {
		time = v8->times.items[i] + (v8->has_deltas ? time : 0);
		samples[i] = (struct sample){ time, i };
	}
	memory_sort(samples, count, sizeof *samples, by_time);
	samples[count].time = MAX(in_microseconds(v8, v8->end), samples[count - 1].time);
	for (size_t i = 0; i < count; i++)
		add_sample(folder, v8->samples.items[samples[i].order],
		           weighs_time ? samples[i + 1].time - samples[i].time : WEIGHT(1));
	free(samples);
}

/* What one sample weighs if they have no times, and so share the recording's length evenly. */
static weight mean_interval(const struct v8_profile *v8)
{
	weight count = (weight)v8->samples.count;

	for (size_t i = 0; !v8->samples.count && i < v8->nodes.count; i++)
		count += v8->nodes.items[i].self;
	return count ? in_microseconds(v8, v8->end - v8->start) / count : 0;
}

/* A node's hitCount disagrees with the samples, so it serves only where there are none. */
static void add_untimed_samples(struct folder *folder, weight each)
{
	const struct v8_profile *v8 = folder->v8;

	for (size_t i = 0; i < v8->samples.count; i++)
		add_sample(folder, v8->samples.items[i], each);
	for (uint32_t i = 0; !v8->samples.count && i < v8->nodes.count; i++)
		add_sample(folder, i, v8->nodes.items[i].self * each);
}

static void fold(const struct v8_profile *v8, bool weighs_time, struct profile *profile)
{
	struct folder folder = { v8, profile, ids_new(interner_count(&v8->names)), NULL, { 0 } };

	if (!profile->keeps_order)
		folder.sums = memory_zeroed(v8->nodes.count, sizeof *folder.sums);
	if (has_times(v8))
		add_timed_samples(&folder, weighs_time);
	else
		add_untimed_samples(&folder, weighs_time ? mean_interval(v8) : WEIGHT(1));
	for (uint32_t i = 0; folder.sums && i < v8->nodes.count; i++)
		add_stack(&folder, i, folder.sums[i]);
	free(folder.frames);
	free(folder.sums);
	ARRAY_RELEASE(folder.stack);
}

static bool check_weights(const struct v8_profile *v8, bool weighs_time, bool keeps_order,
                          struct error *error)
{
	if (v8->is_heap)
		return !(weighs_time || keeps_order) ||
		       FAIL(error,
		            "it is a heap profile, which has no times; leave out --weight=time and --timeline");
	if (v8->nodes.count && !v8->has_samples && !v8->has_hits)
		return FAIL(error,
		            "not a V8 profile: it has no 'samples', 'hitCount' or 'selfSize'");
	if (keeps_order && !v8->has_samples)
		return FAIL(error,
		            "it has no 'samples', so their order is unknown; leave out --timeline");
	if (v8->times.count && v8->times.count < v8->samples.count)
		return FAIL(
			error,
			"it has %zu samples but only %zu times; leave out --weight=time and --timeline",
			v8->samples.count, v8->times.count);
	if (weighs_time && !has_times(v8) && v8->end <= v8->start)
		return FAIL(error,
		            "it has neither 'timeDeltas' nor a length; leave out --weight=time");
	return true;
}

static bool load_v8(struct parser *parser, struct input *input, uint64_t *line)
{
	const struct v8_options *options = parser->options;
	bool keeps_order = parser->profile->keeps_order;
	const struct v8_wants wants = { options->lines, options->by_time || keeps_order };
	struct v8_profile v8 = { 0 };
	bool ok = v8_parse(&v8, input, wants, parser->job.threads, line, &parser->error) &&
	          v8_link_nodes(&v8, &parser->error) &&
	          check_weights(&v8, options->by_time, keeps_order, &parser->error);

	if (ok && (v8.is_heap || options->by_time)) {
		struct unit unit = v8.is_heap ? unit_of(SPAN("inuse_space"), SPAN("bytes"))
		                              : unit_of(SPAN("wall"), SPAN("microseconds"));

		parser_select(parser, NULL, SPAN(""), &unit);
	}
	if (ok)
		fold(&v8, options->by_time, parser->profile);
	v8_release(&v8);
	return ok;
}

const struct format v8_format = {
	.probe = &v8_probe,
	.defaults = &(const struct v8_options){ 0 },
	.whole = &(const struct file_format){ .load = load_v8 },
};
