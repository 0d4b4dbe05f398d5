/* What the name of a perf event means. */
#ifndef FORMATS_PERF_EVENT_H
#define FORMATS_PERF_EVENT_H

#include "read/format.h"

extern const struct event_rules perf_events;

/*
 * Selects the event for the samples that follow. They weigh their periods if they have them, unless
 * the options ask for counts. Returns true if they do. `at` is as in parser_select().
 */
bool perf_select_event(struct parser *parser, const char *at, struct span event, bool has_periods);

/* Says what period a sample of the selected event had that was only counted. */
void perf_note_period(struct sink *sink, int64_t period);

#endif
