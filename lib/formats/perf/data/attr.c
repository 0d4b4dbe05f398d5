#include "formats/perf/data/attr.h"

#include <inttypes.h>

enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT };

enum {
	FLAG_INHERIT = 1 << 1,
	FLAG_EXCLUDE_USER = 1 << 4,
	FLAG_EXCLUDE_KERNEL = 1 << 5,
	FLAG_FREQUENCY = 1 << 10,
	FLAG_SAMPLE_ID_ALL = 1 << 18,
};

static void add_name(struct buffer *name, uint32_t type, uint64_t config, uint64_t flags)
{
	static const char *const hardware[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",        "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",        "bpf-output",
	};

	/* The upper half of a hardware event's number is the kind of core. */
	if (type == TYPE_HARDWARE && (uint32_t)config < LENGTH(hardware))
		buffer_add(name, span_of(hardware[(uint32_t)config]));
	else if (type == TYPE_SOFTWARE && config < LENGTH(software))
		buffer_add(name, span_of(software[config]));
	else if (type == TYPE_TRACEPOINT)
		buffer_printf(name, "tracepoint-%" PRIu64, config);
	else
		buffer_printf(name, "event-%" PRIu32 "-0x%" PRIx64, type, config);
	if (flags & (FLAG_EXCLUDE_KERNEL | FLAG_EXCLUDE_USER))
		buffer_add(name, flags & FLAG_EXCLUDE_KERNEL ? SPAN(":u") : SPAN(":k"));
}

/* The place of `field`, which those of `others` that are present come before. */
static uint8_t place(uint64_t present, uint64_t field, uint64_t others)
{
	return (uint8_t)(present & field ? 1 + count_bits(present & others) : 0);
}

static void place_fields(struct attr *attr)
{
	const uint64_t after_id = SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER;
	const uint64_t before_time = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID;
	uint64_t sample = attr->sample_type, trailer = attr->has_trailers ? sample : 0;

	attr->unread_words = (uint8_t)count_bits(
		sample & (SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU));
	attr->time_in_sample = place(sample, SAMPLE_TIME, before_time);
	attr->time_in_trailer = place(trailer, SAMPLE_TIME, after_id | SAMPLE_ID);
	if (sample & SAMPLE_IDENTIFIER) {
		attr->id_in_sample = 1;
		attr->id_in_trailer = attr->has_trailers;
	} else {
		attr->id_in_sample =
			place(sample, SAMPLE_ID, before_time | SAMPLE_TIME | SAMPLE_ADDR);
		attr->id_in_trailer = place(trailer, SAMPLE_ID, after_id);
	}
}

struct attr *attr_new(struct span bytes)
{
	struct attr *attr = memory_zeroed(1, sizeof *attr);
	struct fields fields = { bytes, false };
	uint32_t type = (uint32_t)take_u64(&fields);
	uint64_t config = take_u64(&fields), period = take_u64(&fields), flags;

	attr->sample_type = take_u64(&fields);
	attr->read_format = take_u64(&fields);
	flags = take_u64(&fields);
	take_items(&fields, 3, WORD_SIZE); /* when to wake perf, and breakpoints */
	attr->branch_type = take_u64(&fields);
	attr->user_registers = take_u64(&fields);
	attr->period = flags & FLAG_FREQUENCY ? 0 : period;
	attr->has_periods = attr->period || attr->sample_type & (SAMPLE_PERIOD | SAMPLE_READ);
	attr->is_inherited = flags & FLAG_INHERIT;
	attr->has_trailers = flags & FLAG_SAMPLE_ID_ALL;
	add_name(&attr->name, type, config, flags);
	place_fields(attr);
	return attr;
}

void attr_free(struct attr *attr)
{
	buffer_release(&attr->name);
	free(attr);
}
