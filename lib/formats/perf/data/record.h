/* The records of perf.data, as Linux's perf_event.h and perf's event.h define them. */
#ifndef FORMATS_PERF_DATA_RECORD_H
#define FORMATS_PERF_DATA_RECORD_H

#include "base/word.h"
#include "native/architecture.h"

/* Those that are read. The kernel writes the first group, and perf the second. */
enum record_type {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_EXIT = 4,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_KSYMBOL = 17,
	RECORD_CALLCHAIN_DEFERRED = 22,

	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,

	RECORD_TYPE_LIMIT = 256, /* far above any that perf will have */
};

/* Whose code was running. It is in the low bits of a header's `misc`. */
enum cpu_mode { MODE_UNKNOWN, MODE_KERNEL, MODE_USER, MODE_MASK = 7 };

/* A header is a 32-bit type, 16 bits of `misc`, and a 16-bit size that includes it. */
#define RECORD_HEADER_SIZE 8

static inline uint32_t record_type(struct span record)
{
	return (uint32_t)word_load(record.data);
}

static inline uint16_t record_misc(struct span record)
{
	return (uint16_t)(word_load(record.data) >> 32);
}

static inline uint16_t record_size(struct span record)
{
	return (uint16_t)(word_load(record.data) >> 48);
}

/* Reads fields in turn. Past the end it gives zeros and nothing, so it is checked once, at last. */
struct fields {
	struct span rest;
	bool is_short;
};

static inline struct fields record_fields(struct span record)
{
	return (struct fields){ span_after(record, RECORD_HEADER_SIZE), false };
}

/* Takes `count` items of `size` bytes. */
static ALWAYS_INLINE struct span take_items(struct fields *fields, uint64_t count, size_t size)
{
	struct span taken = { fields->rest.data, 0 };

	if (UNLIKELY(count > fields->rest.size || count * size > fields->rest.size)) {
		fields->is_short = true;
		fields->rest.size = 0;
		return taken;
	}
	taken.size = count * size;
	fields->rest = span_after(fields->rest, taken.size);
	return taken;
}

static ALWAYS_INLINE uint64_t take_u64(struct fields *fields)
{
	struct span bytes = take_items(fields, 1, sizeof(uint64_t));

	return bytes.size ? word_load(bytes.data) : 0;
}

static ALWAYS_INLINE uint32_t take_u32(struct fields *fields)
{
	struct span bytes = take_items(fields, 1, sizeof(uint32_t));

	return bytes.size ? half_word_load(bytes.data) : 0;
}

/* The text before the first NUL. */
static inline struct span text_in(struct span bytes)
{
	return span_take_until(&bytes, '\0');
}

#endif
