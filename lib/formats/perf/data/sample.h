/* The fields of a sample record that say where a thread was. */
#ifndef FORMATS_PERF_DATA_SAMPLE_H
#define FORMATS_PERF_DATA_SAMPLE_H

#include "formats/perf/data/attr.h"

/* The values in a call chain from here up say whose addresses follow. */
#define FIRST_CONTEXT ((uint64_t)-4095)
#define CONTEXT_KERNEL ((uint64_t)-128)
#define CONTEXT_USER ((uint64_t)-512)
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

/* A branch is its source, its target and flags. */
#define BRANCH_SIZE (3 * WORD_SIZE)

enum abi { ABI_NONE, ABI_32, ABI_64 };

/* The spans are parts of the record, and are empty if it lacks them. */
struct perf_sample {
	const struct attr *attr;
	uint64_t ip, time, period;
	int32_t pid, tid;
	uint8_t mode, abi;
	bool is_precise;
	bool fills_dump;      /* the stack may go on beyond what was copied */
	struct span counters; /* as `read_format` says, without a group's size and times */
	struct span chain;    /* leaf first */
	struct span branches; /* latest first */
	struct span registers, stack;
};

/* Returns false if the record is too short for what its event says that it holds. */
MUST_CHECK bool sample_parse(struct perf_sample *sample, const struct attr *attr,
                             struct span record);

static inline bool sample_needs_unwinding(const struct perf_sample *sample)
{
	return sample->abi && sample->attr->sample_type & SAMPLE_STACK_USER;
}

/* True if its branches are the calls that have not returned, as with --call-graph lbr. */
static inline bool sample_has_call_branches(const struct perf_sample *sample)
{
	return sample->branches.size && sample->attr->branch_type & BRANCH_CALL_STACK;
}

struct counter {
	uint64_t id, value;
};

/* Takes the next of `sample->counters`. */
struct counter sample_take_counter(struct perf_sample *sample);

/* If the user part of the chain comes later, takes its place off the chain and sets its cookie. */
bool sample_take_cookie(struct perf_sample *sample, uint64_t *cookie);

#endif
