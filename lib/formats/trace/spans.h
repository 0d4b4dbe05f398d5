/* Turns the spans of a trace into stacks, each of which weighs the time that it lasts. */
#ifndef FORMATS_TRACE_SPANS_H
#define FORMATS_TRACE_SPANS_H

#include "formats/trace/events.h"

/*
 * Leaves each thread with only its `spans`, outermost first. Returns how many were never closed,
 * and so end with their thread.
 */
uint64_t trace_settle_spans(struct trace *trace);

/* Adds the spans of a settled trace to the selected event, in microseconds. Times count from
 * `origin`. */
void trace_add_spans(const struct trace *trace, struct parser *parser, int64_t origin);

#endif
