/*
 * The one way to choose among what a file holds: perf's and JFR's events, bpftrace's maps, pprof's
 * sample types, or the only thing that another format has. They are added only if the user names
 * them all.
 */
#ifndef READ_EVENTS_H
#define READ_EVENTS_H

#include "profile/unit.h"
#include "read/sample_options.h"

struct event {
	struct span name; /* may be empty */
	struct unit unit;
	unsigned rank; /* the default is the first of the highest rank */
	bool is_chosen;
};

struct events {
	struct event *items;
	size_t count, capacity;
};

/* How a format names its events. */
struct event_rules {
	const char *noun; /* "event", "map" or "sample type" */

	/* May be NULL. How well `event` fits a name that the user gave: 0 for not at all. */
	int (*closeness)(struct span event, struct span wanted);

	/* May be NULL. True if two names are parts of one event, whose samples are added. */
	bool (*is_same)(struct span a, struct span b);

	bool needs_rank; /* an event of rank 0 is taken only if the user names it */
	bool needs_lead; /* nothing shows if two events fit each other, so all files must give the
	                    same */
};

/* Chooses for the files of one format, in turn. */
struct event_chooser {
	const struct sample_options *options;
	const struct event_rules *rules;
	bool *found; /* for each type that the user named, whether any file had it */

	/* The default of the input as a whole, which each file gives if it can. */
	bool has_lead;
	struct buffer lead_name;
	struct event lead;
};

/* `rules` may be NULL, for a format whose files hold one thing. */
void chooser_init(struct event_chooser *chooser, const struct sample_options *options,
                  const struct event_rules *rules);

/* Lets the events of a later file compete for the default. Otherwise the first file decides. */
void chooser_preview(struct event_chooser *chooser, struct events events);

/* Sets `is_chosen` in one or more of a file's events. Fails, and lists them, if none will do. */
MUST_CHECK bool chooser_choose(struct event_chooser *chooser, struct events events,
                               struct error *error);

/* Says that there is no event called `wanted`, and lists those that there are. Returns false. */
bool chooser_fail(const struct event_chooser *chooser, struct events events, const char *wanted,
                  struct error *error);

void chooser_release(struct event_chooser *chooser);

#endif
