#include "formats/v8/parse.h"

/* A part of the builder's `texts`. */
struct text {
	size_t start, size;
};

struct open_node {
	uint32_t index;
	size_t start; /* of its texts */
	struct text name, url;
	int64_t line;
};

static void open_node(struct v8_builder *builder)
{
	struct v8_profile *profile = builder->profile;
	uint32_t parent = builder->open.count ? ARRAY_LAST(builder->open).index : NO_ID;

	ARRAY_PUSH(builder->open, (struct open_node){ .index = (uint32_t)profile->nodes.count,
	                                              .start = builder->texts.size });
	ARRAY_PUSH(profile->nodes, (struct v8_node){ .id = NO_ID, .parent = parent });
}

static struct span text_of(const struct v8_builder *builder, struct text text)
{
	return (struct span){ buffer_span(&builder->texts).data + text.start, text.size };
}

/* A function with no name is told from others by its position, even if lines are not asked for. */
static uint32_t name_node(struct v8_builder *builder, const struct open_node *node)
{
	struct frame frame = { .function = text_of(builder, node->name),
		               .file = text_of(builder, node->url),
		               .line = node->url.size ? node->line : 0 };

	if (!frame.file.size && span_equal(frame.function, SPAN("(root)")))
		return NO_ID;
	if (frame.function.size)
		return sink_frame(builder->sink, &frame);
	frame.function = SPAN("(anonymous)");
	return builder->sink->options->lines
	               ? sink_frame(builder->sink, &frame)
	               : profile_frame_of(builder->sink->profile, &frame, &builder->name);
}

static void close_node(struct v8_builder *builder)
{
	const struct open_node *node = &builder->open.items[--builder->open.count];

	builder->profile->nodes.items[node->index].frame = name_node(builder, node);
	builder->texts.size = node->start;
}

static bool is_id(int64_t value)
{
	return value >= 0 && value < NO_ID;
}

/* Returns false if the value is out of range. */
static bool take_member(struct v8_builder *builder, const struct json_value *value)
{
	struct v8_profile *profile = builder->profile;
	struct open_node *node = &ARRAY_LAST(builder->open);
	int64_t number = value->integer;

	switch (value->id) {
	case V8_NAME:
	case V8_URL:
		*(value->id == V8_NAME ? &node->name : &node->url) =
			(struct text){ builder->texts.size, value->text.size };
		buffer_add(&builder->texts, value->text);
		return true;
	case V8_LINE:
	case V8_OLD_LINE:
		/* A call frame counts lines from 0, and the oldest form from 1. */
		node->line = number < 0 || number > INT32_MAX ? 0 : number + (value->id == V8_LINE);
		return true;
	case V8_ID:
		profile->nodes.items[node->index].id = (uint32_t)number;
		return is_id(number);
	case V8_PARENT:
	case V8_CHILD:
		ARRAY_PUSH(*(value->id == V8_CHILD ? &profile->children : &profile->parents),
		           (struct v8_link){ node->index, (uint32_t)number });
		return is_id(number);
	case V8_HITS:
	case V8_SIZE:
		*(value->id == V8_HITS ? &profile->has_hits : &profile->is_heap) = true;
		profile->nodes.items[node->index].self = number;
		return number >= 0;
	default:
		return true;
	}
}

/* Returns false if the value is out of range. */
static bool take_time(struct v8_builder *builder, uint8_t id, weight microseconds)
{
	struct v8_profile *profile = builder->profile;
	weight nanoseconds = weight_scale(microseconds, 1000, WEIGHT_ONE, ROUND_NEAREST);

	if (id == V8_START || id == V8_END)
		*(id == V8_START ? &profile->start : &profile->end) = microseconds;
	else if (profile->time_count++ < builder->most_times)
		ARRAY_PUSH(profile->times, time_of(nanoseconds));
	return weight_fits(microseconds);
}

bool v8_take(void *context, const struct json_value *value)
{
	struct v8_builder *builder = context;
	struct v8_profile *profile = builder->profile;
	weight time;

	switch (value->id) {
	case V8_NODE:
		profile->is_nested |= !profile->has_tree;
		profile->has_tree = true;
		(value->token == JSON_OPEN ? open_node : close_node)(builder);
		return true;
	case V8_NODES:
		profile->has_tree = true;
		return true;
	case V8_SAMPLES:
		profile->has_samples = true;
		return true;
	case V8_DELTAS:
	case V8_TIMESTAMPS:
		/* Some writers give both. */
		if (profile->has_deltas != (value->id == V8_DELTAS))
			profile->times.count = profile->time_count = 0;
		profile->has_deltas = value->id == V8_DELTAS;
		return true;
	case V8_DELTA:
	case V8_TIMESTAMP:
	case V8_START:
	case V8_END:
		return (weight_parse(value->text, &time) && take_time(builder, value->id, time)) ||
		       json_fail_value(builder->reader, value->id);
	default:
		return !builder->open.count || take_member(builder, value) ||
		       json_fail_value(builder->reader, value->id);
	}
}

bool v8_take_integers(void *context, uint8_t id, const int64_t *values, size_t count)
{
	struct v8_builder *builder = context;
	struct v8_profile *profile = builder->profile;

	if (id != V8_SAMPLE) {
		for (size_t i = 0; i < count && profile->times.count < builder->most_times; i++)
			ARRAY_PUSH(profile->times, time_of((weight)values[i] * 1000));
		profile->time_count += count;
		return true;
	}
	ARRAY_RESERVE(profile->samples, count);
	for (size_t i = 0; i < count; i++) {
		if (!is_id(values[i]))
			return json_fail_value(builder->reader, id);
		profile->samples.items[profile->samples.count++] = (uint32_t)values[i];
	}
	return true;
}

void v8_builder_release(struct v8_builder *builder)
{
	ARRAY_RELEASE(builder->open);
	buffer_release(&builder->texts);
	buffer_release(&builder->name);
}
