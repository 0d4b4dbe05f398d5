/*
 * Samples of different events are never added. A format that has events puts each sample's after
 * its leaf, as one more frame; which event to keep is known only when all has been read.
 */
#ifndef READ_EVENTS_H
#define READ_EVENTS_H

#include "read/reader.h"

/* Flags of an event's tally. */
#define EVENT_PREFERRED 1U  /* is taken before earlier events without this flag */
#define EVENT_NO_WEIGHTS 2U /* its values are not numbers */

struct event_choice {
	const char *wanted; /* NULL for the first */
	const char *noun;   /* "event" or "map", as the option is called */
};

/* As read_text(), keeping one event and leaving a note about each other. */
MUST_CHECK bool read_one_event(const struct job *job, struct read_plan plan,
                               struct event_choice choice, struct profile *profile,
                               struct error *error);

#endif
