#include "formats/perf/data/sorter.h"

#include "base/heap.h"

/* A stream is read this many bytes at a time. */
#define STEP (256 * KIB)
/* A single file with no mark in this many steps is taken to have none. */
#define STEPS_WITHOUT_ROUND 128

/* Records that lie side by side, and are in order. */
struct run {
	uint64_t time, number;
	struct window records;
};

struct lane {
	struct origin origin;
	struct stream stream;
	uint64_t bound; /* no record that is still to be read is earlier */
	uint64_t newest, newest_before_round;
	bool has_rounds, is_read;
	size_t steps;
	ARRAY(uint64_t) bounds; /* after each step, if the stream was read ahead */
};

static bool goes_first(const void *first, const void *second)
{
	const struct run *a = first, *b = second;

	return a->time != b->time ? a->time < b->time : a->number < b->number;
}

static const struct heap_type run_heap = { sizeof(struct run), goes_first };

/* Unless all records have times, they can only be taken as they come. */
static ALWAYS_INLINE uint64_t time_of_record(const struct metadata *metadata, struct span record)
{
	const struct attr *attr = metadata_attr_of(metadata, record);
	uint64_t time = attr && attr->has_trailers
	                        ? record_word(record, attr->time_in_sample, attr->time_in_trailer)
	                        : 0;

	return time == UINT64_MAX ? 0 : time;
}

static bool is_from_kernel(struct span record)
{
	return record_type(record) < RECORD_ATTR;
}

/* Records with no time come before all others if they start the stream, and else as they come. */
static bool read_ahead(struct sorter *sorter, struct lane *lane, struct error *error)
{
	struct window record = { NULL, SPAN("") };
	struct stream stream;
	bool ok = true, has_times = false;

	stream_init(&stream, lane->origin, &sorter->pool);
	do {
		uint64_t earliest = UINT64_MAX, time;

		for (size_t size = 0; size < STEP; size += record.rest.size) {
			if (!(ok = stream_next(&stream, &record, error)) || !record.rest.size)
				break;
			if (!is_from_kernel(record.rest))
				continue;
			has_times |= (time = time_of_record(sorter->metadata, record.rest)) != 0;
			if (time || !has_times)
				earliest = MIN(earliest, time);
		}
		ARRAY_PUSH(lane->bounds, earliest);
	} while (ok && record.rest.size);
	stream_release(&stream);
	for (size_t i = lane->bounds.count - 1; i; i--)
		lane->bounds.items[i - 1] = MIN(lane->bounds.items[i - 1], lane->bounds.items[i]);
	return ok;
}

static void add_run(struct sorter *sorter, struct run *run)
{
	if (!run->records.block)
		return;
	run->number = sorter->run_count++;
	ARRAY_RESERVE(sorter->runs, 1);
	heap_push(run_heap, sorter->runs.items, ++sorter->runs.count, run);
	run->records.block = NULL;
}

static bool take_own_record(struct sorter *sorter, struct lane *lane, struct span record,
                            struct error *error)
{
	if (record_type(record) != RECORD_FINISHED_ROUND)
		return metadata_add_record(sorter->metadata, record, error);
	lane->bound = MAX(lane->bound, lane->newest_before_round);
	lane->newest_before_round = lane->newest;
	lane->has_rounds = true;
	return true;
}

static bool read_step(struct sorter *sorter, struct lane *lane, struct error *error)
{
	struct run run = { 0 };
	struct window record;
	uint64_t last = 0, time;
	bool ok = true;

	for (size_t size = 0; ok && size < STEP; size += record.rest.size) {
		if (!(ok = stream_next(&lane->stream, &record, error)) ||
		    (lane->is_read = !record.rest.size))
			break;
		if (!is_from_kernel(record.rest)) {
			ok = take_own_record(sorter, lane, record.rest, error);
			continue;
		}
		if (!(ok = sorter->metadata->attrs.count ||
		           FAIL(error, "its records come before any description of an event")))
			break;
		time = time_of_record(sorter->metadata, record.rest);
		if (record.block == run.records.block &&
		    record.rest.data == span_end(run.records.rest) && time >= last) {
			run.records.rest.size += record.rest.size;
		} else {
			add_run(sorter, &run);
			run = (struct run){ .time = time, .records = record };
			block_share(record.block);
		}
		lane->newest = MAX(lane->newest, last = time);
	}
	add_run(sorter, &run);
	return ok;
}

static bool advance(struct sorter *sorter, struct lane *lane, struct error *error)
{
	bool is_alone = sorter->lanes.count == 1;

	if (!lane->bounds.count && !lane->origin.input && sorter->metadata->attrs.count &&
	    (!is_alone || (!lane->has_rounds && lane->steps == STEPS_WITHOUT_ROUND))) {
		if (!read_ahead(sorter, lane, error))
			return false;
	} else if (read_step(sorter, lane, error)) {
		lane->steps++;
	} else {
		return false;
	}
	if (lane->steps < lane->bounds.count)
		lane->bound = lane->bounds.items[lane->steps];
	if (lane->is_read) {
		sorter->was_cut |= lane->stream.was_cut;
		stream_release(&lane->stream);
	}
	return true;
}

/* The one that holds the others back, or NULL if all have been read. */
static struct lane *slowest_lane(struct sorter *sorter)
{
	struct lane *slowest = NULL;

	for (size_t i = 0; i < sorter->lanes.count; i++) {
		struct lane *lane = &sorter->lanes.items[i];

		if (!lane->is_read && (!slowest || lane->bound < slowest->bound))
			slowest = lane;
	}
	return slowest;
}

static bool read_more(struct sorter *sorter, struct error *error)
{
	struct lane *lane;

	if (!advance(sorter, slowest_lane(sorter), error))
		return false;
	sorter->is_read = !(lane = slowest_lane(sorter));
	sorter->limit = lane ? lane->bound : UINT64_MAX;
	sorter->credit = 0;
	return true;
}

static void take_first(struct sorter *sorter, struct record *record)
{
	struct run run = sorter->runs.items[0];
	struct span *rest = &run.records.rest;

	*record = (struct record){ span_head(*rest, record_size(*rest)), run.records.block,
		                   run.time };
	sorter->credit += record->bytes.size;
	*rest = span_after(*rest, record->bytes.size);
	if (rest->size) {
		run.time = time_of_record(sorter->metadata, span_head(*rest, record_size(*rest)));
		/* One CPU often has many records in a row. */
		sorter->runs.items[0] = run;
		if ((sorter->runs.count < 2 || goes_first(&run, &sorter->runs.items[1])) &&
		    (sorter->runs.count < 3 || goes_first(&run, &sorter->runs.items[2])))
			return;
	} else {
		sorter->spent = run.records.block;
		run = sorter->runs.items[--sorter->runs.count];
	}
	if (sorter->runs.count)
		heap_replace_first(run_heap, sorter->runs.items, sorter->runs.count, &run);
}

bool sorter_next(struct sorter *sorter, struct record *record, struct error *error)
{
	block_release(sorter->spent);
	sorter->spent = NULL;
	/* Reading as much as has gone spreads the work out, so that no thread waits for a round. */
	while (!sorter->is_read && (sorter->credit >= STEP || !sorter->runs.count ||
	                            sorter->runs.items[0].time > sorter->limit))
		if (!read_more(sorter, error))
			return false;
	if (sorter->runs.count)
		take_first(sorter, record);
	else
		*record = (struct record){ .bytes = SPAN("") };
	return true;
}

void sorter_init(struct sorter *sorter, struct metadata *metadata, const struct origin *origins,
                 size_t count)
{
	*sorter = (struct sorter){ .metadata = metadata };
	for (size_t i = 0; i < count; i++) {
		ARRAY_PUSH(sorter->lanes, (struct lane){ .origin = origins[i] });
		stream_init(&ARRAY_LAST(sorter->lanes).stream, origins[i], &sorter->pool);
	}
}

void sorter_release(struct sorter *sorter)
{
	for (size_t i = 0; i < sorter->lanes.count; i++) {
		stream_release(&sorter->lanes.items[i].stream);
		ARRAY_RELEASE(sorter->lanes.items[i].bounds);
	}
	for (size_t i = 0; i < sorter->runs.count; i++)
		block_release(sorter->runs.items[i].records.block);
	block_release(sorter->spent);
	block_pool_release(&sorter->pool);
	ARRAY_RELEASE(sorter->lanes);
	ARRAY_RELEASE(sorter->runs);
}
