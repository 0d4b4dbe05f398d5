/* Trace Event JSON: V8's samples, as Chrome's Performance panel saves them, or else nested spans.
 */
#include "formats/table.h"
#include "formats/trace/spans.h"
#include "formats/v8/samples.h"

#define NOTE_ORPHANS                                                                               \
	"chunks of V8's samples left out, since the start of their profile is not in the trace"
#define NOTE_UNCLOSED "spans that were never closed, and end with their thread's last span"

static int by_profile(const void *first, const void *second)
{
	const struct trace_chunk *a = first, *b = second;

	if (a->profile != b->profile)
		return COMPARE(a->profile, b->profile);
	if ((a->thread == NO_ID) != (b->thread == NO_ID))
		return a->thread == NO_ID ? 1 : -1;
	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

/* Joins each chunk to the event that starts its profile. Returns how many have none. */
static uint64_t join_chunks(struct trace *trace)
{
	struct trace_chunk *chunks = trace->chunks.items;
	size_t kept = 0, orphans = 0;

	ARRAY_SORT(trace->chunks, by_profile);
	for (size_t i = 0; i < trace->chunks.count; i++) {
		if (kept && chunks[kept - 1].profile == chunks[i].profile) {
			v8_append(&chunks[kept - 1].v8, &chunks[i].v8);
		} else if (chunks[i].thread != NO_ID) {
			chunks[kept++] = chunks[i];
			continue;
		} else {
			orphans++;
		}
		v8_release(&chunks[i].v8);
	}
	trace->chunks.count = kept;
	return orphans;
}

/* The earliest start of a span or a profile. Metadata may have the time 0, so other events do not
 * count. */
static int64_t find_origin(const struct trace *trace)
{
	int64_t origin = TIME_LIMIT;

	for (size_t i = 0; i < trace->threads.count; i++)
		if (trace->threads.items[i].spans.count)
			origin = MIN(origin, trace->threads.items[i].spans.items->start);
	for (size_t i = 0; i < trace->chunks.count; i++)
		origin = MIN(origin, v8_start(&trace->chunks.items[i].v8));
	return origin;
}

static int by_first_sample(const void *first, const void *second)
{
	const struct trace_chunk *a = first, *b = second;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

/* The profiles of one trace are added whatever their intervals, so the first gives the unit. */
static bool add_samples(struct trace *trace, struct parser *parser, int64_t origin)
{
	bool has_unit = false;

	for (size_t i = 0; i < trace->chunks.count; i++) {
		struct trace_chunk *profile = &trace->chunks.items[i];

		profile->time = v8_start(&profile->v8) +
		                (profile->v8.times.count ? *profile->v8.times.items : 0);
	}
	ARRAY_SORT(trace->chunks, by_first_sample);
	for (size_t i = 0; i < trace->chunks.count; i++) {
		struct trace_chunk *profile = &trace->chunks.items[i];
		struct span name = buffer_span(&trace->threads.items[profile->thread].name);
		struct unit unit = v8_unit(&profile->v8, parser->sink.options);

		if (!profile->v8.samples.count)
			continue;
		if (!has_unit)
			sink_select(&parser->sink, SPAN("samples"), &unit)->rank = 1;
		has_unit = true;
		if (!v8_add_samples(&profile->v8, parser,
		                    sink_thread(&parser->sink, profile->thread, name), origin))
			return FAIL_IN(&parser->error, "the samples of '%s'", EXCERPT(name));
	}
	return true;
}

static bool takes_samples(const struct trace *trace, const struct sample_options *options)
{
	bool has_samples = false;

	for (size_t i = 0; i < trace->chunks.count; i++)
		has_samples |= trace->chunks.items[i].v8.samples.count != 0;
	return has_samples &&
	       !(options->types.count && strcmp(*options->types.items, "spans") == 0);
}

static bool add_trace(struct trace *trace, struct parser *parser)
{
	const struct unit unit = unit_of(SPAN("wall"), SPAN("microseconds"));
	uint64_t orphans = join_chunks(trace), unclosed = trace_settle_spans(trace);
	int64_t origin = find_origin(trace);
	bool has_samples = takes_samples(trace, parser->sink.options);

	job_count(&parser->job, parser_position(parser, 0), NOTE_ORPHANS, orphans);
	if (has_samples)
		return add_samples(trace, parser, origin);
	job_count(&parser->job, parser_position(parser, 0), NOTE_UNCLOSED, unclosed);
	sink_select(&parser->sink, SPAN("spans"), &unit);
	trace_add_spans(trace, parser, origin);
	return parser->sink.event->samples || !trace->event_count ||
	       FAIL(&parser->error,
	            "it has no spans that take any time; only X events, and B with E, are spans, and Hermes's samples are not read");
}

static bool load_trace(struct parser *parser, struct input *input, uint64_t *line)
{
	struct trace trace = { 0 };
	bool ok = trace_parse(&trace, parser, input, line) && add_trace(&trace, parser);

	trace_release(&trace);
	return ok;
}

const struct format trace_format = {
	.probe = &trace_probe,
	.whole = &(const struct file_format){ .load = load_trace },
	.knows = KNOWS_ALL,
};
