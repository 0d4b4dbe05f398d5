#include "formats/jfr/settings.h"

#include "profile/unit.h"
#include "read/sink.h"

/* What async-profiler takes for an interval of 0. */
#define DEFAULT_CPU_INTERVAL 10000000
#define DEFAULT_WALL_INTERVAL 50000000

/* async-profiler's settings, each -1 if it is not stated. */
struct intervals {
	int64_t interval, wall;
};

/* Reads `10 ms`, `20ms` or plain nanoseconds. Returns 0 for a word, such as `everyChunk`. */
static int64_t parse_period(struct span text)
{
	struct span unit = span_after(text, text.size - span_trailing(text, is_letter));
	struct measure measure = unit_measure(span_equal(unit, SPAN("m")) ? SPAN("min") : unit);
	weight number;

	if (!weight_parse(span_trim(span_between(text.data, unit.data)), &number) || number < 0 ||
	    (unit.size && measure.quantity != QUANTITY_TIME))
		return 0;
	return time_of(weight_scale(number, measure.size, WEIGHT_ONE, ROUND_NEAREST));
}

static bool is_cpu_time(struct span event)
{
	return span_equal(event, SPAN("cpu")) || span_equal(event, SPAN("itimer")) ||
	       span_equal(event, SPAN("ctimer")) || span_equal(event, SPAN("cpu-clock"));
}

static void take_setting(struct jfr_settings *settings, struct intervals *intervals,
                         struct span type, struct span name, struct span value)
{
	bool is_period = span_equal(name, SPAN("period")),
	     is_interval = span_equal(name, SPAN("interval"));

	if (span_equal(type, SPAN("jdk.ExecutionSample"))) {
		if (is_period)
			settings->period = parse_period(value);
		else if (is_interval || span_equal(name, SPAN("wall")))
			*(is_interval ? &intervals->interval : &intervals->wall) =
				parse_period(value);
	} else if (span_equal(type, SPAN("datadog.ExecutionSample")) &&
	           (is_period || is_interval)) {
		settings->datadog_period = parse_period(value);
	} else if (span_equal(type, SPAN("jdk.ActiveRecording")) &&
	           span_equal(name, SPAN("event"))) {
		memset(settings->event, 0, sizeof settings->event);
		if (!is_cpu_time(value))
			memcpy(settings->event, value.data,
			       MIN(value.size, sizeof settings->event - 1));
	}
}

static void apply_intervals(struct jfr_settings *settings, struct intervals intervals)
{
	int64_t wall = intervals.wall >= 0 ? intervals.wall : intervals.interval;

	settings->mixes_wall = intervals.wall >= 0;
	if (wall >= 0)
		settings->wall_period = wall ? wall : DEFAULT_WALL_INTERVAL;
	if (intervals.interval > 0)
		settings->period = intervals.interval;
	else if (!intervals.interval && !settings->event[0])
		settings->period = DEFAULT_CPU_INTERVAL;
}

void jfr_settings_update(struct jfr_settings *settings, const struct jfr_chunk *chunk)
{
	const struct jfr_type *stated = jfr_type_named(&chunk->metadata, "jdk.ActiveSetting");
	struct intervals intervals = { -1, -1 };
	struct buffer name = { 0 }, value = { 0 };
	size_t count = stated ? stated->events.count : 0;

	if (!count && settings->is_async_profiler == chunk->is_async_profiler)
		return;
	*settings = (struct jfr_settings){ .is_async_profiler = chunk->is_async_profiler };
	for (size_t i = 0; i < count; i++) {
		struct jfr_record setting;
		const struct jfr_type *type;

		jfr_event_at(chunk, stated, i, &setting);
		type = jfr_type_with_id(&chunk->metadata, jfr_number(&setting, JFR_ID));
		if (!type)
			continue;
		name.size = value.size = 0;
		jfr_add_text(chunk, jfr_follow(&setting, JFR_NAME), &name);
		jfr_add_text(chunk, jfr_follow(&setting, JFR_VALUE), &value);
		take_setting(settings, &intervals, type->name, buffer_span(&name),
		             buffer_span(&value));
	}
	apply_intervals(settings, intervals);
	buffer_release(&name);
	buffer_release(&value);
}
