#include "formats/perf/data/sample.h"

#define MISC_EXACT_IP (1 << 14)
#define READ_TIMES (READ_TIME_ENABLED | READ_TIME_RUNNING)

/* A group has its times once, before its counters. A lone counter has them after its value. */
static size_t counter_size(uint64_t format)
{
	uint64_t fields = READ_ID | READ_LOST | (format & READ_GROUP ? 0 : READ_TIMES);

	return (1 + count_bits(format & fields)) * WORD_SIZE;
}

static struct span take_counters(struct fields *fields, uint64_t format)
{
	uint64_t count = 1;

	if (format & READ_GROUP) {
		count = take_u64(fields);
		take_items(fields, count_bits(format & READ_TIMES), WORD_SIZE);
	}
	return take_items(fields, count, counter_size(format));
}

struct counter sample_take_counter(struct perf_sample *sample)
{
	uint64_t format = sample->attr->read_format;
	struct fields fields = { span_head(sample->counters, counter_size(format)), false };
	struct counter counter = { .value = take_u64(&fields) };

	take_items(&fields, format & READ_GROUP ? 0 : count_bits(format & READ_TIMES), WORD_SIZE);
	counter.id = take_u64(&fields);
	sample->counters = span_after(sample->counters, counter_size(format));
	return counter;
}

static struct span take_branches(struct fields *fields, uint64_t type)
{
	uint64_t count = take_u64(fields);
	struct span branches;

	if (type & BRANCH_HW_INDEX)
		take_u64(fields);
	branches = take_items(fields, count, BRANCH_SIZE);
	if (type & BRANCH_COUNTERS)
		take_items(fields, count, WORD_SIZE);
	return branches;
}

static void take_user_state(struct perf_sample *sample, struct fields *fields)
{
	const struct attr *attr = sample->attr;
	uint64_t abi = attr->sample_type & SAMPLE_REGS_USER ? take_u64(fields) : ABI_NONE, size;

	fields->is_short |= abi > ABI_64;
	sample->abi = (uint8_t)abi;
	if (abi)
		sample->registers = take_items(fields, count_bits(attr->user_registers), WORD_SIZE);
	if (attr->sample_type & SAMPLE_STACK_USER && (size = take_u64(fields))) {
		sample->stack = take_items(fields, size, 1);
		sample->stack = span_head(sample->stack, take_u64(fields));
		sample->fills_dump = sample->stack.size == size;
	}
}

/* The order of the fields is not that of their bits. */
bool sample_parse(struct perf_sample *sample, const struct attr *attr, struct span record)
{
	const struct span none = SPAN("");
	struct fields fields = record_fields(record);
	uint64_t type = attr->sample_type, ids;

	if (type & SAMPLE_IDENTIFIER)
		take_u64(&fields);
	sample->attr = attr;
	sample->mode = record_misc(record) & MODE_MASK;
	sample->is_precise = record_misc(record) & MISC_EXACT_IP;
	sample->ip = type & SAMPLE_IP ? take_u64(&fields) : 0;
	ids = type & SAMPLE_TID ? take_u64(&fields) : UINT64_MAX;
	sample->pid = (int32_t)ids;
	sample->tid = (int32_t)(ids >> 32);
	sample->time = type & SAMPLE_TIME ? take_u64(&fields) : 0;
	take_items(&fields, attr->unread_words, WORD_SIZE);
	sample->period = type & SAMPLE_PERIOD ? take_u64(&fields) : attr->period;
	sample->counters = type & SAMPLE_READ ? take_counters(&fields, attr->read_format) : none;
	sample->chain =
		take_items(&fields, type & SAMPLE_CALLCHAIN ? take_u64(&fields) : 0, WORD_SIZE);
	if (type & SAMPLE_RAW)
		take_items(&fields, take_u32(&fields), 1);
	sample->branches =
		type & SAMPLE_BRANCH_STACK ? take_branches(&fields, attr->branch_type) : none;
	sample->registers = sample->stack = none;
	sample->fills_dump = false;
	take_user_state(sample, &fields);
	return !fields.is_short;
}

bool sample_take_cookie(struct perf_sample *sample, uint64_t *cookie)
{
	const size_t size = 2 * WORD_SIZE;

	if (sample->chain.size < size ||
	    word_load(span_end(sample->chain) - size) != CONTEXT_USER_DEFERRED)
		return false;
	*cookie = word_load(span_end(sample->chain) - WORD_SIZE);
	sample->chain.size -= size;
	return true;
}
