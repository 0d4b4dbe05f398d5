#include "formats/trace/events.h"

#include "formats/v8/parse.h"
#include "formats/v8/samples.h"
#include "io/json.h"

/* The ids from NAME on are an event's fields that are kept as text. */
enum {
	DOCUMENT = V8_PATH_IDS,
	CLANG_START,
	EVENTS,
	EVENT,
	ARGS,
	DATA,
	IGNORED,
	NAME,
	CATEGORY,
	PHASE,
	TIME,
	DURATION,
	PID,
	TID,
	ID,
	ARG_NAME,
	DETAIL,
	FILE_NAME,
	LINE,
	START_TIME,
	END_TIME,
	IDS
};

/* Any event may put anything in its args. */
/* clang-format off */
static const struct json_path paths[] = {
	{ JSON_DOCUMENT, JSON_ITEM,               JSON_OBJECT,     DOCUMENT },
	{ JSON_DOCUMENT, JSON_ITEM,               JSON_LONG_ARRAY, EVENTS },
	{ DOCUMENT,      SPAN("traceEvents"),     JSON_LONG_ARRAY, EVENTS },
	{ DOCUMENT,      SPAN("beginningOfTime"), JSON_ANY,        CLANG_START },
	{ EVENTS,        JSON_ITEM,               JSON_OBJECT,     EVENT },
	{ EVENT,         SPAN("ph"),              JSON_ANY,        PHASE },
	{ EVENT,         SPAN("ts"),              JSON_ANY,        TIME },
	{ EVENT,         SPAN("pid"),             JSON_ANY,        PID },
	{ EVENT,         SPAN("tid"),             JSON_ANY,        TID },
	{ EVENT,         SPAN("name"),            JSON_ANY,        NAME },
	{ EVENT,         SPAN("cat"),             JSON_ANY,        CATEGORY },
	{ EVENT,         SPAN("dur"),             JSON_ANY,        DURATION },
	{ EVENT,         SPAN("args"),            JSON_OBJECT,     ARGS },
	{ EVENT,         SPAN("args"),            JSON_ANY,        IGNORED },
	{ EVENT,         SPAN("id"),              JSON_ANY,        ID },
	{ ARGS,          SPAN("name"),            JSON_ANY,        ARG_NAME },
	{ ARGS,          SPAN("detail"),          JSON_ANY,        DETAIL },
	{ ARGS,          SPAN("filename"),        JSON_ANY,        FILE_NAME },
	{ ARGS,          SPAN("line"),            JSON_ANY,        LINE },
	{ ARGS,          SPAN("data"),            JSON_OBJECT,     DATA },
	{ ARGS,          SPAN("data"),            JSON_ANY,        IGNORED },
	{ DATA,          SPAN("cpuProfile"),      JSON_OBJECT,     V8_PROFILE },
	{ DATA,          SPAN("timeDeltas"),      JSON_ARRAY,      V8_DELTAS },
	{ DATA,          SPAN("startTime"),       JSON_ANY,        START_TIME },
	{ DATA,          SPAN("endTime"),         JSON_ANY,        END_TIME },
	V8_PATHS,
};
/* clang-format on */

struct builder {
	struct trace *trace;
	struct v8_builder v8;
	bool has_events;

	/* The event being read. */
	struct buffer fields[IDS - NAME];
	struct v8_profile profile;
	bool has_profile;
	struct buffer key;
};

static struct span field(const struct builder *builder, unsigned id)
{
	return buffer_span(&builder->fields[id - NAME]);
}

/* Reads microseconds as decimal text, since a double would lose the fraction of a time since 1970.
 */
static bool read_time(const struct builder *builder, unsigned id, int64_t *time)
{
	weight value;

	if (json_integer(field(builder, id), time))
		*time = time_of((weight)*time * 1000);
	else if (weight_parse(field(builder, id), &value))
		*time = time_of(weight_scale(value, 1000, WEIGHT_ONE, ROUND_NEAREST));
	else
		return FAIL(builder->v8.reader->error, "the event '%s' has no number for its '%s'",
		            EXCERPT(field(builder, NAME)), id == TIME ? "ts" : "dur");
	return true;
}

/* Threads and profiles are told apart within a process. */
static struct span key_in_process(struct builder *builder, unsigned id)
{
	buffer_set(&builder->key, field(builder, PID));
	buffer_add_char(&builder->key, '\0');
	buffer_add(&builder->key, field(builder, id));
	return buffer_span(&builder->key);
}

static uint32_t find_thread(struct builder *builder)
{
	struct trace *trace = builder->trace;
	uint32_t id = interner_add(&trace->thread_keys, key_in_process(builder, TID));

	if (id == trace->threads.count) {
		ARRAY_PUSH(trace->threads, (struct trace_thread){ 0 });
		buffer_add(&ARRAY_LAST(trace->threads).name, SPAN("thread-"));
		buffer_add(&ARRAY_LAST(trace->threads).name,
		           field(builder, TID).size ? field(builder, TID) : SPAN("0"));
	}
	return id;
}

static struct trace_thread *own_thread(struct builder *builder)
{
	uint32_t id = find_thread(builder);

	return &builder->trace->threads.items[id];
}

static uint32_t find_label(struct builder *builder, bool is_async)
{
	struct trace_label label = { .name_size = (uint32_t)field(builder, NAME).size,
		                     .is_python =
		                             span_equal(field(builder, CATEGORY), SPAN("py-spy")),
		                     .is_async = is_async };

	if (label.is_python && builder->v8.sink->options->lines &&
	    !json_integer(field(builder, LINE), &label.line))
		label.line = 0;
	buffer_set(&builder->key, (struct span){ (const char *)&label, sizeof label });
	buffer_add(&builder->key, field(builder, NAME));
	buffer_add(&builder->key, field(builder, label.is_python ? FILE_NAME : DETAIL));
	return interner_add(&builder->trace->labels, buffer_span(&builder->key));
}

static bool add_span(struct builder *builder, char phase)
{
	struct trace_span span = { .label = NO_ID, .order = builder->trace->event_count };
	struct trace_thread *thread = own_thread(builder);
	int64_t duration = 0;

	if (!read_time(builder, TIME, &span.start) ||
	    (phase == 'X' && !read_time(builder, DURATION, &duration)))
		return false;
	span.end = time_of((weight)span.start + duration);
	if (phase != 'E' && phase != 'e')
		span.label = find_label(builder, phase == 'b');
	if (phase == 'X' && duration >= 0)
		ARRAY_PUSH(thread->spans, span);
	else if (phase == 'B' || phase == 'E')
		ARRAY_PUSH(thread->marks, span);
	else if (phase == 'b')
		ARRAY_PUSH(thread->sources, span);
	while (phase == 'e' && thread->sources.count) {
		ARRAY_PUSH(thread->spans, thread->sources.items[--thread->sources.count]);
		ARRAY_LAST(thread->spans).end = MAX(span.start, ARRAY_LAST(thread->spans).start);
	}
	return true;
}

static bool add_chunk(struct builder *builder, bool names_thread, bool is_whole)
{
	struct trace *trace = builder->trace;
	struct trace_chunk chunk = { .thread = names_thread ? find_thread(builder) : NO_ID,
		                     .order = trace->event_count,
		                     .v8 = builder->profile };
	weight time;

	if (!read_time(builder, TIME, &chunk.time))
		return false;
	key_in_process(builder, ID);
	if (is_whole)
		buffer_printf(&builder->key, "%c%u", '\0', chunk.order);
	chunk.profile = interner_add(&trace->profile_keys, buffer_span(&builder->key));
	if (!is_whole && names_thread)
		chunk.v8.start = weight_parse(field(builder, START_TIME), &time)
		                         ? time
		                         : WEIGHT(chunk.time) / 1000;
	if (weight_parse(field(builder, END_TIME), &time))
		chunk.v8.end = time;
	ARRAY_PUSH(trace->chunks, chunk);
	builder->profile = (struct v8_profile){ 0 };
	return true;
}

static bool add_event(struct builder *builder)
{
	struct span name = field(builder, NAME);
	char phase = span_last(span_head(field(builder, PHASE), 1));

	if (phase == 'P' &&
	    (span_equal(name, SPAN("Profile")) || span_equal(name, SPAN("ProfileChunk"))))
		return add_chunk(builder, span_equal(name, SPAN("Profile")), false);
	if (builder->profile.has_tree && span_equal(name, SPAN("CpuProfile")))
		return add_chunk(builder, true, true);
	if (phase == 'M' && span_equal(name, SPAN("thread_name")) && field(builder, ARG_NAME).size)
		buffer_set(&own_thread(builder)->name, field(builder, ARG_NAME));
	if (phase == 'B' || phase == 'E' || (phase == 'X' && field(builder, DURATION).size) ||
	    ((phase == 'b' || phase == 'e') && span_equal(name, SPAN("Source"))))
		return add_span(builder, phase);
	return true;
}

static bool end_event(struct builder *builder)
{
	bool ok = add_event(builder);

	builder->trace->event_count++;
	for (size_t i = 0; i < LENGTH(builder->fields); i++)
		builder->fields[i].size = 0;
	if (builder->has_profile) {
		v8_release(&builder->profile);
		builder->profile = (struct v8_profile){ 0 };
	}
	builder->has_profile = false;
	return ok;
}

static bool take(void *context, const struct json_value *value)
{
	struct builder *builder = context;

	if (value->id >= NAME) {
		if (value->token == JSON_TEXT || !span_equal(value->text, SPAN("null")))
			buffer_set(&builder->fields[value->id - NAME], value->text);
		return true;
	}
	if (value->id < V8_PATH_IDS) {
		builder->has_profile = true;
		return v8_take(&builder->v8, value);
	}
	builder->trace->is_clang |= value->id == CLANG_START;
	builder->has_events |= value->id == EVENTS;
	return value->id != EVENT || value->token == JSON_OPEN || end_event(builder);
}

static bool take_integers(void *context, uint8_t id, const int64_t *values, size_t count)
{
	return v8_take_integers(&((struct builder *)context)->v8, id, values, count);
}

bool trace_parse(struct trace *trace, struct parser *parser, struct input *input, uint64_t *line)
{
	struct builder builder = { .trace = trace };
	const struct json_reader reader = { .noun = "trace",
		                            .paths = paths,
		                            .path_count = LENGTH(paths),
		                            .nesting_limit = JSON_USUAL_NESTING_LIMIT,
		                            .array_may_stay_open = true,
		                            .take = take,
		                            .take_integers = take_integers,
		                            .context = &builder,
		                            .error = &parser->error };
	bool ok;

	builder.v8 = (struct v8_builder){ .reader = &reader,
		                          .sink = &parser->sink,
		                          .profile = &builder.profile,
		                          .most_times = v8_times_wanted(parser->sink.options) };
	ok = json_read(input, &reader, parser->job.threads, line) &&
	     (builder.has_events || FAIL(&parser->error, "not a trace: it has no 'traceEvents'"));
	for (size_t i = 0; i < LENGTH(builder.fields); i++)
		buffer_release(&builder.fields[i]);
	buffer_release(&builder.key);
	v8_release(&builder.profile);
	v8_builder_release(&builder.v8);
	return ok;
}

void trace_release(struct trace *trace)
{
	for (size_t i = 0; i < trace->threads.count; i++) {
		struct trace_thread *thread = &trace->threads.items[i];

		buffer_release(&thread->name);
		ARRAY_RELEASE(thread->spans);
		ARRAY_RELEASE(thread->marks);
		ARRAY_RELEASE(thread->sources);
	}
	for (size_t i = 0; i < trace->chunks.count; i++)
		v8_release(&trace->chunks.items[i].v8);
	ARRAY_RELEASE(trace->threads);
	ARRAY_RELEASE(trace->chunks);
	interner_release(&trace->thread_keys);
	interner_release(&trace->labels);
	interner_release(&trace->profile_keys);
}
