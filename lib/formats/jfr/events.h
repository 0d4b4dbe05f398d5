/* Which of a chunk's event types make up what a user can ask for, and what each event weighs. */
#ifndef FORMATS_JFR_EVENTS_H
#define FORMATS_JFR_EVENTS_H

#include "formats/jfr/settings.h"
#include "read/parser.h"

/* An event that is to be added. */
struct jfr_sample {
	weight value;
	int64_t ticks;
	const struct jfr_type *type;
	uint32_t index;  /* among the events of its type */
	uint32_t series; /* an index into `series` */
	uint64_t thread_key;
	struct jfr_place trace, thread;
};

/* The samples of one chunk. All zeros has none. */
struct jfr_samples {
	ARRAY(struct event) series;
	ARRAY(struct jfr_sample) list;
	uint64_t missing_stacks;
};

extern const struct event_rules jfr_events;

/* Marks the types whose events may be needed, before the chunk is indexed. */
void jfr_mark_wanted(struct jfr_chunk *chunk, const struct sample_options *options);

/*
 * Lists the samples of the events that the options name, or else of the chunk's default event. The
 * sink is only told how many the others have. Names are borrowed from the chunk and the settings.
 */
MUST_CHECK bool jfr_list_samples(struct jfr_samples *samples, const struct jfr_chunk *chunk,
                                 const struct jfr_settings *settings, struct parser *parser);

/* Sorts them by time. */
void jfr_sort_samples(struct jfr_samples *samples);

#endif
