/* What the name of a perf event means. */
#ifndef FORMATS_PERF_EVENT_H
#define FORMATS_PERF_EVENT_H

#include "read/format.h"

extern const struct event_rules perf_events;

/* The unit of the event's period; none if the name is empty. */
struct unit perf_event_unit(struct span event);

#endif
