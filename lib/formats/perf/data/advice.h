/* Tells the user why a recording's stacks or names are poor, and what to do about it. */
#ifndef FORMATS_PERF_DATA_ADVICE_H
#define FORMATS_PERF_DATA_ADVICE_H

#include "formats/perf/data/stack.h"

/* `ends` counts the samples by how their stacks end. */
void advise_on_stacks(const struct parser *parser, const uint64_t ends[STACK_END_COUNT]);

void advise_on_names(const struct parser *parser, const struct modules *modules,
                     const uint64_t ends[STACK_END_COUNT]);

#endif
