/* A sample's stack: from its call chain, its last branches, or by unwinding a copy of its stack. */
#ifndef FORMATS_PERF_DATA_STACK_H
#define FORMATS_PERF_DATA_STACK_H

#include "formats/perf/data/feed.h"
#include "formats/perf/data/locations.h"

/* How the user part of a stack ends. */
enum stack_end {
	STACK_NO_USER_PART,
	STACK_NOT_RECORDED,
	STACK_CHAIN,        /* wherever the frame pointers or branches did */
	STACK_NO_CALLERS,   /* at once, as without frame pointers */
	STACK_WHOLE,        /* the rest are of unwinding */
	STACK_BEYOND_DUMP,  /* truncated */
	STACK_WITHOUT_RULE, /* truncated */
	STACK_END_COUNT
};

static inline bool stack_is_truncated(enum stack_end end)
{
	return end == STACK_BEYOND_DUMP || end == STACK_WITHOUT_RULE;
}

/* The processors whose registers perf records in a known way. */
enum processor { PROCESSOR_OTHER, PROCESSOR_X86, PROCESSOR_ARM64 };

enum processor recorded_processor(const struct metadata *metadata);

/* Appends the locations of the sample's frames, leaf first. */
enum stack_end stack_locate(struct locations *locations, const struct placed_sample *sample,
                            enum processor processor, struct frames *stack);

#endif
