#include "formats/jfr/events.h"

#include <inttypes.h>

#include "formats/jfr/stacks.h"

#define NANOSECONDS 1000000000

const struct jfr_event_names jfr_event_names[] = {
	[JFR_CPU] = { "cpu", "", "" },
	[JFR_WALL] = { "wall", "", "" },
	[JFR_ALLOC] = { "alloc", "alloc_space", "bytes" },
	[JFR_LOCK] = { "lock", "delay", "nanoseconds" },
};

/* The types that make up each event. A fallback measures the same as the rows before it. */
static const struct source_type {
	const char *name;
	enum jfr_event event;
	enum jfr_role weight; /* none for 1 */
	bool is_fallback;
} sources[] = {
	{ "jdk.ExecutionSample", JFR_CPU, JFR_NO_ROLE, false },
	{ "jdk.CPUTimeSample", JFR_CPU, JFR_NO_ROLE, true },
	{ "profiler.WallClockSample", JFR_WALL, JFR_SAMPLES, false },
	{ "jdk.ObjectAllocationSample", JFR_ALLOC, JFR_WEIGHT, false },
	{ "jdk.ObjectAllocationInNewTLAB", JFR_ALLOC, JFR_TLAB_SIZE, true },
	{ "jdk.ObjectAllocationOutsideTLAB", JFR_ALLOC, JFR_ALLOCATION_SIZE, true },
	{ "jdk.JavaMonitorEnter", JFR_LOCK, JFR_DURATION, false },
	{ "jdk.ThreadPark", JFR_LOCK, JFR_DURATION, false },
};

/* The events of one stack trace, and of one thread if that matters. */
struct group {
	struct jfr_place trace, thread;
	weight value;
	uint64_t count;
};

struct groups {
	struct group *items;
	size_t count, capacity;
	struct id_map indexes;
};

static weight weigh(const struct jfr_chunk *chunk, const struct jfr_record *event,
                    enum jfr_role role)
{
	weight value = role == JFR_NO_ROLE ? 1 : jfr_number(event, role);

	if (role == JFR_DURATION)
		value = value * NANOSECONDS / chunk->stored.ticks_per_second;
	return WEIGHT(MIN(value, (weight)UINT64_MAX));
}

static void group_events(const struct jfr_chunk *chunk, const struct jfr_type *type,
                         enum jfr_role weight_role, bool by_thread, struct groups *groups,
                         struct jfr_losses *losses)
{
	for (size_t i = 0; i < type->events.count; i++) {
		struct group group = { 0 };
		struct jfr_record event;
		uint32_t index;

		jfr_record_at(chunk, (struct jfr_place){ type, type->events.items[i] }, &event);
		group.trace = jfr_follow(&event, JFR_STACK);
		/* The key 0 says that no stack was taken. */
		losses->missing += !group.trace.type && jfr_number(&event, JFR_STACK);
		if (by_thread)
			group.thread = jfr_follow(&event, JFR_THREAD);
		index = id_map_add(&groups->indexes,
		                   (uint64_t)group.thread.offset << 32 | group.trace.offset,
		                   (uint32_t)groups->count);
		if (index == groups->count)
			ARRAY_PUSH(*groups, group);
		weight_add(&groups->items[index].value, weigh(chunk, &event, weight_role));
		groups->items[index].count++;
	}
}

static void add_events(const struct jfr_chunk *chunk, const struct jfr_type *type,
                       enum jfr_role weight_role, const struct jfr_options *options,
                       struct jfr_sum *sum)
{
	struct groups groups = { 0 };
	struct jfr_namer namer;

	group_events(chunk, type, weight_role, options->by_thread, &groups, &sum->losses);
	jfr_namer_init(&namer, chunk, options, &sum->stacks);
	for (size_t i = 0; i < groups.count; i++) {
		const struct group *group = &groups.items[i];

		if (group->value &&
		    jfr_add_stack(&namer, group->trace, group->thread, group->value))
			sum->losses.truncated += group->count;
	}
	jfr_namer_release(&namer);
	id_map_release(&groups.indexes);
	ARRAY_RELEASE(groups);
}

/* The driver also takes the type of an event's unit for its name. */
static bool is_wanted(enum jfr_event event, const struct string_list *wanted)
{
	for (size_t i = 0; i < wanted->count; i++)
		if (strcmp(wanted->items[i], jfr_event_names[event].name) == 0 ||
		    strcmp(wanted->items[i], jfr_event_names[event].type) == 0)
			return true;
	return !wanted->count;
}

static void count_others(const struct jfr_metadata *metadata, struct tallies *others)
{
	for (size_t i = 0; i < metadata->types.count; i++) {
		const struct jfr_type *type = &metadata->types.items[i];

		if (type->event_count && type->roles[JFR_STACK])
			tally_add(tallies_get(others, type->name), type->event_count, NO_POSITION,
			          SPAN(""));
	}
}

bool jfr_sum_chunk(struct jfr_chunk *chunk, const struct jfr_options *options,
                   const struct string_list *wanted, struct jfr_sums *sums, struct error *error)
{
	struct jfr_type *types[LENGTH(sources)];
	bool has_first_choice[JFR_EVENTS] = { 0 }, has_cpu = false, has_any = false;

	if (!jfr_chunk_describe(chunk, error))
		return false;
	for (size_t i = 0; i < LENGTH(sources); i++)
		if ((types[i] = jfr_type_named(&chunk->metadata, sources[i].name)))
			types[i]->is_wanted = is_wanted(sources[i].event, wanted);
	if (!jfr_chunk_index(chunk, error))
		return false;
	for (size_t i = 0; i < LENGTH(sources); i++) {
		const struct source_type *source = &sources[i];
		struct jfr_sum *sum = &sums->events[source->event];

		if (!types[i] || !types[i]->event_count ||
		    (source->is_fallback && has_first_choice[source->event]))
			continue;
		if (source->weight == JFR_DURATION && !chunk->stored.ticks_per_second)
			return FAIL(error,
			            "at byte %" PRIu64
			            ": the chunk's clock has no frequency" JFR_DAMAGED,
			            chunk->stored.start);
		sum->count += types[i]->event_count;
		/* By default, no other event is kept from a file that has cpu. */
		if (types[i]->is_wanted && (wanted->count || !has_cpu))
			add_events(chunk, types[i], source->weight, options, sum);
		has_first_choice[source->event] |= !source->is_fallback;
		has_cpu |= source->event == JFR_CPU;
		has_any = true;
	}
	if (!has_any)
		count_others(&chunk->metadata, &sums->others);
	return true;
}

void jfr_sums_release(struct jfr_sums *sums)
{
	for (size_t i = 0; i < JFR_EVENTS; i++)
		profile_release(&sums->events[i].stacks);
	tallies_release(&sums->others);
}
