/*
 * An allocation sample weighs what its thread allocated since its previous one. So the first weighs
 * all that the thread ever allocated, of which only the part since the start is wanted.
 */
#include "formats/jfr/memory.h"

#include "formats/jfr/stacks.h"

static void add_amount(struct jfr_memory *memory, uint64_t thread, uint64_t bytes)
{
	if (id_map_add(&memory->by_thread, thread, (uint32_t)memory->allocated.count) ==
	    memory->allocated.count)
		ARRAY_PUSH(memory->allocated, bytes);
}

static bool may_be_carrier(const struct jfr_chunk *chunk, struct jfr_place thread)
{
	struct buffer name = { 0 };
	bool is_worker;

	jfr_add_thread_name(chunk, thread, &name);
	is_worker = span_starts(buffer_span(&name), SPAN("ForkJoinPool-"));
	buffer_release(&name);
	return is_worker;
}

/* The JVM lists every thread's total at the start and at the end of each chunk. */
static void read_statistics(struct jfr_memory *memory, const struct jfr_chunk *chunk)
{
	const struct jfr_type *type =
		jfr_type_named(&chunk->metadata, "jdk.ThreadAllocationStatistics");
	int64_t first = INT64_MAX;
	struct jfr_record event;

	for (size_t i = 0; type && i < type->events.count; i++) {
		jfr_event_at(chunk, type, i, &event);
		first = MIN(first, (int64_t)jfr_number(&event, JFR_START));
	}
	if (!type || !type->events.count ||
	    jfr_nanoseconds(chunk, (weight)first - chunk->stored.start_ticks) >
	            chunk->stored.duration / 2)
		return;
	memory->has_statistics = true;
	memory->statistics_ticks = first;
	for (size_t i = 0; i < type->events.count; i++) {
		jfr_event_at(chunk, type, i, &event);
		if ((int64_t)jfr_number(&event, JFR_START) != first)
			continue;
		add_amount(memory, jfr_number(&event, JFR_SUBJECT),
		           jfr_number(&event, JFR_ALLOCATED));
		if (may_be_carrier(chunk, jfr_follow(&event, JFR_SUBJECT)))
			ARRAY_PUSH(memory->by_carriers, jfr_number(&event, JFR_ALLOCATED));
	}
}

static void read_thread_starts(struct jfr_memory *memory, const struct jfr_chunk *chunk)
{
	const struct jfr_type *type = jfr_type_named(&chunk->metadata, "jdk.ThreadStart");
	struct jfr_record event;

	for (size_t i = 0; type && i < type->events.count; i++) {
		jfr_event_at(chunk, type, i, &event);
		add_amount(memory, jfr_number(&event, JFR_SUBJECT), 0);
	}
}

/* The sample of a virtual thread does not name its carrier, so it takes the amount that fits best.
 */
static void correct_virtual(struct jfr_memory *memory, struct jfr_sample *sample)
{
	uint64_t *best = NULL, *amounts = memory->by_carriers.items;

	for (size_t i = 0; i < memory->by_carriers.count; i++)
		if (WEIGHT(amounts[i]) <= sample->value && (!best || amounts[i] > *best))
			best = &amounts[i];
	if (!best)
		return;
	sample->value -= WEIGHT(*best);
	*best = amounts[--memory->by_carriers.count];
}

static void correct_allocation(struct jfr_memory *memory, const struct jfr_chunk *chunk,
                               struct jfr_sample *sample)
{
	uint32_t index = id_map_get(&memory->by_thread, sample->thread_key);
	struct jfr_record event, thread;

	jfr_event_at(chunk, sample->type, sample->index, &event);
	jfr_record_at(chunk, jfr_follow(&event, JFR_THREAD), &thread);
	if (jfr_number(&thread, JFR_VIRTUAL)) {
		correct_virtual(memory, sample);
		return;
	}
	if (id_map_get(&memory->threads, sample->thread_key) != NO_ID)
		return;
	id_map_set(&memory->threads, sample->thread_key, 0);
	/* A later sample that weighs less than the total was not the thread's first after all. */
	if (index != NO_ID && WEIGHT(memory->allocated.items[index]) <= sample->value)
		sample->value -= WEIGHT(memory->allocated.items[index]);
	else if (index == NO_ID ? !memory->has_statistics
	                        : sample->ticks < memory->statistics_ticks)
		sample->value = 0;
}

/* Each dump of a running recording writes the old objects again. */
static void correct_old_object(struct jfr_memory *memory, const struct jfr_chunk *chunk,
                               struct jfr_sample *sample)
{
	struct jfr_record event;
	uint64_t time;

	jfr_event_at(chunk, sample->type, sample->index, &event);
	if ((time = jfr_number(&event, JFR_ALLOCATION_TIME)) &&
	    id_map_add(&memory->old_objects, time, (uint32_t)sample->ticks >> 1) !=
	            (uint32_t)sample->ticks >> 1)
		sample->value = 0;
}

void jfr_memory_correct(struct jfr_memory *memory, const struct jfr_chunk *chunk,
                        struct jfr_samples *samples)
{
	const struct jfr_type *allocations =
		jfr_type_named(&chunk->metadata, "jdk.ObjectAllocationSample");
	const struct jfr_type *old_objects =
		jfr_type_named(&chunk->metadata, "jdk.OldObjectSample");
	bool has_memory = false;

	if (!memory->has_statistics && !memory->threads.count)
		read_statistics(memory, chunk);
	read_thread_starts(memory, chunk);
	for (size_t i = 0; i < samples->series.count; i++)
		has_memory |= span_equal(samples->series.items[i].name, SPAN("alloc")) ||
		              span_equal(samples->series.items[i].name, SPAN("live"));
	if (!has_memory)
		return;
	jfr_sort_samples(samples);
	for (size_t i = 0; i < samples->list.count; i++) {
		struct jfr_sample *sample = &samples->list.items[i];

		if (sample->type == allocations &&
		    unit_is_known(&samples->series.items[sample->series].unit))
			correct_allocation(memory, chunk, sample);
		else if (sample->type == old_objects)
			correct_old_object(memory, chunk, sample);
	}
}

void jfr_memory_release(struct jfr_memory *memory)
{
	id_map_release(&memory->threads);
	id_map_release(&memory->old_objects);
	ARRAY_RELEASE(memory->allocated);
	id_map_release(&memory->by_thread);
	ARRAY_RELEASE(memory->by_carriers);
	*memory = (struct jfr_memory){ 0 };
}
