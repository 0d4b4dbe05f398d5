#include "formats/jfr/events.h"

#include <inttypes.h>

/* In rising order of preference. Any other type of event has the rank 0. */
enum kind { LIVE = 1, MALLOC, LOCK, ALLOC, SAMPLED, WALL, CPU, KINDS };

static const struct {
	const char *name, *type, *unit;
} kinds[KINDS] = {
	[CPU] = { "cpu", "cpu", "nanoseconds" },
	[WALL] = { "wall", "wall", "nanoseconds" },
	[SAMPLED] = { "", "", "" }, /* another event of async-profiler, which its settings name */
	[ALLOC] = { "alloc", "alloc_space", "bytes" },
	[LOCK] = { "lock", "delay", "nanoseconds" },
	[MALLOC] = { "malloc", "malloc_space", "bytes" },
	[LIVE] = { "live", "inuse_space", "bytes" },
};

/* The types that make up each kind. A chunk gives only those of the lowest tier that it has. */
static const struct source {
	const char *type;
	enum kind kind;
	unsigned tier;
	enum jfr_role amount; /* none for 1 */
} sources[] = {
	{ "jdk.CPUTimeSample", CPU, 0, JFR_SAMPLING_PERIOD },
	{ "datadog.ExecutionSample", CPU, 1, JFR_NO_ROLE },
	{ "jdk.ExecutionSample", CPU, 2, JFR_NO_ROLE },
	{ "jdk.ExecutionSample", WALL, 0, JFR_NO_ROLE },
	{ "jdk.ExecutionSample", SAMPLED, 0, JFR_NO_ROLE },
	{ "profiler.WallClockSample", WALL, 0, JFR_SAMPLES },
	{ "datadog.MethodSample", WALL, 1, JFR_WEIGHT },
	{ "jdk.ObjectAllocationSample", ALLOC, 0, JFR_WEIGHT },
	{ "jdk.ObjectAllocationInNewTLAB", ALLOC, 1, JFR_TLAB_SIZE },
	{ "jdk.ObjectAllocationOutsideTLAB", ALLOC, 1, JFR_ALLOCATION_SIZE },
	{ "jdk.JavaMonitorEnter", LOCK, 0, JFR_DURATION },
	{ "jdk.ThreadPark", LOCK, 0, JFR_DURATION },
	{ "profiler.Malloc", MALLOC, 0, JFR_SIZE },
	{ "profiler.LiveObject", LIVE, 0, JFR_ALLOCATION_SIZE },
	{ "jdk.OldObjectSample", LIVE, 1, JFR_OBJECT_SIZE },
};

/* The events of one type that are of one kind. */
struct part {
	const struct jfr_type *type;
	struct source source;
	uint64_t count;
	struct event event;
	int64_t factor; /* of each amount; 0 if the amount is not used */
};

struct lister {
	const struct jfr_chunk *chunk;
	const struct jfr_settings *settings;
	const struct sample_options *options;
	struct buffer text;
};

static int closeness(struct span event, struct span wanted)
{
	return span_equal(event, wanted) ||
	       (span_skip(&event, SPAN("jdk.")) && span_equal(event, wanted));
}

const struct event_rules jfr_events = { .noun = "event",
	                                .closeness = closeness,
	                                .needs_rank = true };

static bool is_named(const struct sample_options *options, struct span name)
{
	for (size_t i = 0; i < options->types.count; i++)
		if (closeness(name, span_of(options->types.items[i])))
			return true;
	return false;
}

static bool is_source(const struct jfr_type *type)
{
	for (size_t i = 0; i < LENGTH(sources); i++)
		if (span_equal(type->name, span_of(sources[i].type)))
			return true;
	return false;
}

void jfr_mark_wanted(struct jfr_chunk *chunk, const struct sample_options *options)
{
	static const char *const helpers[] = { "jdk.ActiveSetting", "jdk.CPUTimeSamplesLost",
		                               "jdk.ThreadAllocationStatistics",
		                               "jdk.ThreadStart" };
	struct jfr_type *type;

	for (size_t i = 0; i < chunk->metadata.types.count; i++) {
		type = &chunk->metadata.types.items[i];
		type->is_wanted = type->roles[JFR_STACK] &&
		                  (is_source(type) || is_named(options, type->name));
	}
	for (size_t i = 0; i < LENGTH(helpers); i++)
		if ((type = jfr_type_named(&chunk->metadata, helpers[i])))
			type->is_wanted = true;
}

/* The kind of the ExecutionSamples that have no thread state. */
static enum kind sampled_kind(const struct jfr_settings *settings)
{
	return !settings->event[0] ? CPU : strcmp(settings->event, "wall") == 0 ? WALL : SAMPLED;
}

static bool has_two_kinds(const struct lister *lister, const struct part *part)
{
	return lister->settings->mixes_wall &&
	       span_equal(part->type->name, SPAN("jdk.ExecutionSample"));
}

static enum kind kind_by_state(struct lister *lister, const struct jfr_record *event)
{
	struct jfr_record state;

	jfr_record_at(lister->chunk, jfr_follow(event, JFR_STATE), &state);
	return jfr_has_text(lister->chunk, jfr_follow(&state, JFR_NAME), SPAN("STATE_DEFAULT"),
	                    &lister->text)
	               ? sampled_kind(lister->settings)
	               : WALL;
}

static uint64_t count_events(struct lister *lister, const struct part *part)
{
	uint64_t count = 0;
	struct jfr_record event;

	if (!span_equal(part->type->name, SPAN("jdk.ExecutionSample")))
		return part->type->event_count;
	if (!has_two_kinds(lister, part))
		return part->source.kind == sampled_kind(lister->settings) ? part->type->event_count
		                                                           : 0;
	for (size_t i = 0; i < part->type->events.count; i++) {
		jfr_event_at(lister->chunk, part->type, i, &event);
		count += kind_by_state(lister, &event) == part->source.kind;
	}
	return count;
}

/* The period of samples that do not carry their own; 0 if it is not known. */
static int64_t period_of(const struct lister *lister, const struct part *part)
{
	const struct jfr_settings *settings = lister->settings;

	if (span_starts(part->type->name, SPAN("datadog.")))
		return part->source.kind == CPU ? settings->datadog_period : 0;
	return part->source.kind == WALL ? settings->wall_period : settings->period;
}

/* Works out the part's name, its unit, and how its events are weighed. */
static void describe(const struct lister *lister, struct part *part)
{
	enum kind kind = part->source.kind;
	enum jfr_role amount = part->source.amount;
	bool is_periodic = kind >= SAMPLED && amount != JFR_SAMPLING_PERIOD;
	bool counts = lister->options->weight == WEIGH_SAMPLES || !kind || kind == SAMPLED;
	int64_t period = is_periodic ? period_of(lister, part) : 0;
	struct span name = !kind             ? part->type->name
	                   : kind == SAMPLED ? span_of(lister->settings->event)
	                                     : span_of(kinds[kind].name);

	part->event = (struct event){ .name = name, .rank = kind };
	if (counts || (is_periodic && !period)) {
		part->event.unit.sampling = sampling_of(name, period);
		part->event.unit.sampling.is_time &= kind != SAMPLED;
		part->factor = is_periodic && part->type->roles[amount] && amount;
	} else if (amount == JFR_OBJECT_SIZE && !part->type->roles[amount]) {
		part->event.unit = unit_of(SPAN("inuse_objects"), SPAN("count"));
	} else {
		part->event.unit = unit_of(span_of(kinds[kind].type), span_of(kinds[kind].unit));
		part->factor = is_periodic ? period : 1;
	}
}

static weight weigh(const struct jfr_chunk *chunk, const struct part *part,
                    const struct jfr_record *event)
{
	enum jfr_role role = part->source.amount;
	weight amount = role ? jfr_number(event, role) : 1;

	if (!part->factor)
		return WEIGHT(1);
	if (role == JFR_DURATION || role == JFR_SAMPLING_PERIOD)
		amount = jfr_nanoseconds(chunk, amount);
	return WEIGHT(MIN(amount * part->factor, (weight)UINT64_MAX));
}

static void list_part(struct lister *lister, const struct part *part, struct jfr_samples *samples)
{
	bool checks_state = part->source.kind && has_two_kinds(lister, part);
	bool wants_thread = needs_threads(lister->options) || lister->options->timeline;

	ARRAY_RESERVE(samples->list, part->count);
	for (uint32_t i = 0; i < part->type->events.count; i++) {
		struct jfr_sample sample = { .type = part->type,
			                     .index = i,
			                     .series = (uint32_t)samples->series.count };
		struct jfr_record event;

		jfr_event_at(lister->chunk, part->type, i, &event);
		if (checks_state && kind_by_state(lister, &event) != part->source.kind)
			continue;
		sample.value = weigh(lister->chunk, part, &event);
		sample.ticks = (int64_t)jfr_number(&event, JFR_START);
		sample.thread_key = jfr_number(&event, JFR_THREAD);
		sample.trace = jfr_follow(&event, JFR_STACK);
		if (wants_thread)
			sample.thread = jfr_follow(&event, JFR_THREAD);
		/* The key 0 says that no stack was taken. */
		samples->missing_stacks += !sample.trace.type && jfr_number(&event, JFR_STACK);
		ARRAY_PUSH(samples->list, sample);
	}
	ARRAY_PUSH(samples->series, part->event);
}

struct parts {
	struct part *items;
	size_t count, capacity;
};

/* Finds the parts that have events. Returns the highest kind among them. */
static enum kind find_parts(struct lister *lister, struct parts *parts)
{
	const struct jfr_metadata *metadata = &lister->chunk->metadata;
	const struct source *first[KINDS] = { 0 };
	enum kind highest = 0;

	for (const struct source *source = sources; source < sources + LENGTH(sources); source++) {
		struct part part = { .type = jfr_type_named(metadata, source->type),
			             .source = *source };

		if (!part.type ||
		    (first[source->kind] && first[source->kind]->tier < source->tier) ||
		    !(part.count = count_events(lister, &part)))
			continue;
		first[source->kind] = source;
		highest = MAX(highest, source->kind);
		ARRAY_PUSH(*parts, part);
	}
	for (size_t i = 0; i < metadata->types.count; i++) {
		const struct jfr_type *type = &metadata->types.items[i];

		if (type->event_count && type->roles[JFR_STACK] &&
		    (!is_source(type) || is_named(lister->options, type->name)))
			ARRAY_PUSH(*parts,
			           (struct part){ .type = type, .count = type->event_count });
	}
	return highest;
}

/* The driver also takes the type of an event's unit for its name. */
static bool is_wanted(const struct sample_options *options, const struct event *event)
{
	return is_named(options, event->name) ||
	       (unit_is_known(&event->unit) ? is_named(options, span_of(event->unit.type))
	                                    : is_named(options, SPAN("samples")) && event->rank);
}

bool jfr_list_samples(struct jfr_samples *samples, const struct jfr_chunk *chunk,
                      const struct jfr_settings *settings, struct parser *parser)
{
	struct lister lister = { chunk, settings, parser->sink.options, { 0 } };
	struct parts parts = { 0 };
	enum kind highest = find_parts(&lister, &parts);
	bool needs_clock = needs_times(lister.options);

	samples->series.count = samples->list.count = samples->missing_stacks = 0;
	for (struct part *part = parts.items; part < parts.items + parts.count; part++) {
		struct file_event *entry;

		describe(&lister, part);
		entry = sink_select(&parser->sink, part->event.name, &part->event.unit);
		entry->rank = part->event.rank;
		if (lister.options->types.count ? is_wanted(lister.options, &part->event)
		                                : highest && part->source.kind == highest) {
			needs_clock |= part->source.amount == JFR_DURATION ||
			               part->source.amount == JFR_SAMPLING_PERIOD;
			list_part(&lister, part, samples);
		} else {
			entry->samples += part->count;
			entry->fault = "is not the file's default, so it must be named";
		}
	}
	ARRAY_RELEASE(parts);
	buffer_release(&lister.text);
	return chunk->stored.ticks_per_second || !needs_clock ||
	       FAIL(&parser->error,
	            "at byte %" PRIu64 ": the chunk's clock has no frequency" JFR_DAMAGED,
	            chunk->stored.start);
}

static int by_time(const void *first, const void *second)
{
	const struct jfr_sample *a = first, *b = second;

	if (a->ticks != b->ticks)
		return COMPARE(a->ticks, b->ticks);
	return a->series != b->series ? COMPARE(a->series, b->series) : COMPARE(a->index, b->index);
}

void jfr_sort_samples(struct jfr_samples *samples)
{
	ARRAY_SORT(samples->list, by_time);
}
