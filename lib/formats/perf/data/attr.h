/* An event as it was recorded: its perf_event_attr, which says what its records hold. */
#ifndef FORMATS_PERF_DATA_ATTR_H
#define FORMATS_PERF_DATA_ATTR_H

#include "base/buffer.h"
#include "formats/perf/data/record.h"

/* The fields of a sample, up to the last that is read. */
enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_REGS_USER = 1 << 12,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_IDENTIFIER = 1 << 16,
};

enum {
	READ_TIME_ENABLED = 1 << 0,
	READ_TIME_RUNNING = 1 << 1,
	READ_ID = 1 << 2,
	READ_GROUP = 1 << 3,
	READ_LOST = 1 << 4,
};

enum {
	BRANCH_CALL_STACK = 1 << 11,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};

/* The size of the first version of the structure. */
#define SMALLEST_ATTR 64

struct attr {
	uint64_t sample_type, read_format, branch_type;
	uint64_t user_registers; /* a bit for each that a sample has */
	uint64_t period;         /* of samples that state none */
	bool has_periods, is_inherited;
	bool has_trailers; /* the other records end in some of a sample's fields */
	struct buffer name;
	uint32_t index;       /* among the recording's events */
	uint32_t order;       /* from 1, among those that have had a sample; 0 until then */
	uint8_t unread_words; /* between a sample's time and its period */

	/* Where two fields are, in words: from the start in a sample, and from the end in a
	 * trailer. The first word is 1, and 0 says that the field is missing. */
	uint8_t time_in_sample, time_in_trailer, id_in_sample, id_in_trailer;
};

/* Reads an attr of any version, and names it as well as its numbers allow. */
struct attr *attr_new(struct span bytes);

void attr_free(struct attr *attr);

/* A field of a record from the kernel, at one of the places above; 0 if it is not there. */
static ALWAYS_INLINE uint64_t record_word(struct span record, size_t in_sample, size_t in_trailer)
{
	bool is_sample = record_type(record) == RECORD_SAMPLE;
	size_t distance = (is_sample ? in_sample : in_trailer) * WORD_SIZE;

	if (!distance || distance + RECORD_HEADER_SIZE > record.size)
		return 0;
	return word_load(is_sample ? record.data + distance : span_end(record) - distance);
}

static inline unsigned count_bits(uint64_t bits)
{
	return (unsigned)__builtin_popcountll(bits);
}

#endif
