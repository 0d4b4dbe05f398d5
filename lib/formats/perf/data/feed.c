#include "formats/perf/data/feed.h"

#include <inttypes.h>

#define BATCH_SAMPLES 512
#define BATCH_BYTES MIB

/* A thread that stays in the kernel for longer gives up on the user part of its stacks. */
#define MOST_WAITING 65536

#define MISC_FILTERED (1 << 15) /* the samples were dropped on purpose */
/* perf record --off-cpu adds its sums at the end, with times from here on. */
#define OFF_CPU_TIME (UINT64_MAX << 32)

struct waiting_sample {
	struct placed_sample sample;
	struct block *copy;
	bool is_deferred;
};

/* Samples in one visit to the kernel, whose user stack is recorded on the way out. */
struct waiting_samples {
	uint64_t cookie;
	ARRAY(struct waiting_sample) list;
};

static void keep_block(struct sample_batch *batch, struct block *block)
{
	if (batch->blocks.count && ARRAY_LAST(batch->blocks) == block)
		return;
	ARRAY_PUSH(batch->blocks, block_share(block));
}

static struct address_space keep_memory(struct sample_batch *batch, struct address_space memory,
                                        uint32_t *last_version)
{
	if (memory.version != *last_version)
		ARRAY_PUSH(batch->maps, range_map_copy(memory.ranges));
	*last_version = memory.version;
	return memory;
}

static void empty_batch(struct sample_batch *batch)
{
	while (batch->blocks.count)
		block_release(batch->blocks.items[--batch->blocks.count]);
	while (batch->maps.count)
		range_map_release(&batch->maps.items[--batch->maps.count]);
	batch->samples.count = batch->user_version = batch->kernel_version = 0;
}

static void add_to_batch(struct feed *feed, struct sample_batch *batch,
                         struct placed_sample *sample, uint32_t thread)
{
	sample->user =
		keep_memory(batch, machine_memory(&feed->machine, thread), &batch->user_version);
	sample->kernel = keep_memory(batch, feed->machine.kernel, &batch->kernel_version);
	ARRAY_PUSH(batch->samples, *sample);
}

static void stop_waiting(struct feed *feed, struct sample_batch *batch, uint32_t thread,
                         struct span chain)
{
	struct waiting_samples *waiting = &feed->waiting.items[thread];

	for (size_t i = 0; i < waiting->list.count; i++) {
		struct waiting_sample *next = &waiting->list.items[i];

		if (next->is_deferred)
			next->sample.deferred_chain = chain;
		add_to_batch(feed, batch, &next->sample, thread);
		ARRAY_PUSH(batch->blocks, next->copy);
	}
	ARRAY_RELEASE(waiting->list);
}

static bool is_waiting(const struct feed *feed, uint32_t thread)
{
	return thread < feed->waiting.count && feed->waiting.items[thread].list.count;
}

/* The sample gets a copy of its record, since it may wait long after the rest of its block. */
static void start_waiting(struct feed *feed, struct waiting_sample waiter, uint32_t thread,
                          uint64_t cookie, struct span record)
{
	struct perf_sample *fields = &waiter.sample.fields;
	struct span *parts[] = { &fields->chain, &fields->branches, &fields->registers,
		                 &fields->stack };

	waiter.copy = block_of(record);
	for (size_t i = 0; i < LENGTH(parts); i++)
		if (parts[i]->size)
			parts[i]->data = waiter.copy->bytes + (parts[i]->data - record.data);
	while (feed->waiting.count <= thread)
		ARRAY_PUSH(feed->waiting, (struct waiting_samples){ 0 });
	if (waiter.is_deferred)
		feed->waiting.items[thread].cookie = cookie;
	ARRAY_PUSH(feed->waiting.items[thread].list, waiter);
}

/* A sample that needs no later chain still waits behind those that do, to keep the order. */
static void add_sample(struct feed *feed, struct sample_batch *batch, struct placed_sample sample,
                       struct record record)
{
	uint32_t thread = machine_thread(&feed->machine, sample.fields.pid, sample.fields.tid);
	uint64_t cookie = 0;
	bool is_deferred = sample_take_cookie(&sample.fields, &cookie);

	if (!sample.event->order)
		feed->metadata->attrs.items[sample.event->index]->order = ++feed->events_met;
	sample.task = feed->machine.threads.items[thread].task;
	sample.deferred_chain = SPAN("");
	if (is_waiting(feed, thread) && ((is_deferred ? cookie != feed->waiting.items[thread].cookie
	                                              : sample.fields.mode == MODE_USER) ||
	                                 feed->waiting.items[thread].list.count == MOST_WAITING))
		stop_waiting(feed, batch, thread, SPAN(""));
	if (is_deferred || is_waiting(feed, thread)) {
		start_waiting(feed, (struct waiting_sample){ sample, NULL, is_deferred }, thread,
		              cookie, record.bytes);
	} else {
		keep_block(batch, record.block);
		add_to_batch(feed, batch, &sample, thread);
	}
}

/* Each counter that the sample read is a sample of its own event, if it has risen. */
static void add_counters(struct feed *feed, struct sample_batch *batch, struct placed_sample sample,
                         struct record record)
{
	while (sample.fields.counters.size) {
		struct counter counter = sample_take_counter(&sample.fields);
		uint64_t key[] = { counter.id, sample.fields.attr->is_inherited
			                               ? (uint32_t)sample.fields.tid
			                               : 0 };
		uint32_t index = interner_add_bytes(&feed->counter_keys, key, sizeof key);
		uint64_t *last;

		if (index == feed->counter_values.count)
			ARRAY_PUSH(feed->counter_values, 0);
		last = &feed->counter_values.items[index];
		/* One that fell has started again, for a new thread with an old id. */
		sample.fields.period = counter.value - (counter.value < *last ? 0 : *last);
		*last = counter.value;
		if (!(sample.event = metadata_attr_by_id(feed->metadata, counter.id)))
			feed->strays++;
		else if (sample.fields.period)
			add_sample(feed, batch, sample, record);
	}
}

static bool follow_sample(struct feed *feed, struct sample_batch *batch, struct record record)
{
	struct placed_sample sample;

	if (!(sample.event = metadata_attr_of(feed->metadata, record.bytes))) {
		feed->strays++;
		return true;
	}
	if (!sample_parse(&sample.fields, sample.event, record.bytes))
		return false;
	if (sample.fields.time >= OFF_CPU_TIME)
		sample.fields.time = feed->latest;
	if (!feed->metadata->is_settled) {
		feed->metadata->is_settled = true;
		feed->start = sample.fields.time;
	}
	feed->latest = sample.fields.time;
	if (sample.fields.counters.size && sample.event->read_format & READ_ID)
		add_counters(feed, batch, sample, record);
	else
		add_sample(feed, batch, sample, record);
	return true;
}

/* The record has a cookie and a chain, and its thread is first in its trailer. */
static bool follow_deferred(struct feed *feed, struct sample_batch *batch, struct record record)
{
	const struct attr *attr = metadata_attr_of(feed->metadata, record.bytes);
	struct fields fields = record_fields(record.bytes);
	uint64_t cookie = take_u64(&fields);
	struct span chain = take_items(&fields, take_u64(&fields), WORD_SIZE);
	uint64_t ids = attr && attr->sample_type & SAMPLE_TID ? take_u64(&fields) : UINT64_MAX;
	uint32_t thread = machine_thread(&feed->machine, (int32_t)ids, (int32_t)(ids >> 32));

	if (is_waiting(feed, thread) && feed->waiting.items[thread].cookie == cookie) {
		keep_block(batch, record.block);
		stop_waiting(feed, batch, thread, chain);
	}
	return !fields.is_short;
}

static bool follow(struct feed *feed, struct sample_batch *batch, struct record record)
{
	struct fields fields = record_fields(record.bytes);

	switch (record_type(record.bytes)) {
	case RECORD_SAMPLE:
		return follow_sample(feed, batch, record);
	case RECORD_CALLCHAIN_DEFERRED:
		return follow_deferred(feed, batch, record);
	case RECORD_LOST:
		take_u64(&fields);
		feed->lost_records += take_u64(&fields);
		return !fields.is_short;
	case RECORD_LOST_SAMPLES:
		if (!(record_misc(record.bytes) & MISC_FILTERED))
			feed->lost_samples += take_u64(&fields);
		return !fields.is_short;
	default:
		return machine_follow(&feed->machine, record.bytes);
	}
}

bool feed_next(struct feed *feed, struct sample_batch *batch, struct error *error)
{
	empty_batch(batch);
	for (size_t size = 0; !feed->is_over && batch->samples.count < BATCH_SAMPLES &&
	                      (size < BATCH_BYTES || !batch->samples.count);) {
		struct record record;

		if (!sorter_next(&feed->sorter, &record, error))
			return false;
		size += record.bytes.size;
		feed->is_over = !record.bytes.size;
		if (!feed->is_over && !follow(feed, batch, record))
			return FAIL(error,
			            "a record is damaged: it has type %" PRIu32 " and time %" PRIu64
			            ", and its fields do not fit in its %zu bytes",
			            record_type(record.bytes), record.time, record.bytes.size);
	}
	for (uint32_t thread = 0; feed->is_over && thread < feed->waiting.count; thread++)
		stop_waiting(feed, batch, thread, SPAN(""));
	return true;
}

void feed_init(struct feed *feed, struct modules *modules, const struct origin *origins,
               size_t count)
{
	*feed = (struct feed){ .metadata = modules->metadata };
	sorter_init(&feed->sorter, modules->metadata, origins, count);
	machine_init(&feed->machine, modules);
}

void sample_batch_release(struct sample_batch *batch)
{
	empty_batch(batch);
	ARRAY_RELEASE(batch->samples);
	ARRAY_RELEASE(batch->blocks);
	ARRAY_RELEASE(batch->maps);
}

void feed_release(struct feed *feed)
{
	for (size_t thread = 0; thread < feed->waiting.count; thread++) {
		struct waiting_samples *waiting = &feed->waiting.items[thread];

		for (size_t i = 0; i < waiting->list.count; i++)
			block_release(waiting->list.items[i].copy);
		ARRAY_RELEASE(waiting->list);
	}
	ARRAY_RELEASE(feed->waiting);
	interner_release(&feed->counter_keys);
	ARRAY_RELEASE(feed->counter_values);
	machine_release(&feed->machine);
	sorter_release(&feed->sorter);
}
