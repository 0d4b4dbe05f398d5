/*
 * What each file held, recorded while its stacks are summed with those of the others.
 *
 * Which event to keep, and which unit to convert to, is known only once every file has been read.
 * Until then stacks are kept apart by series: an event together with a unit. Files share a series
 * where they can, since summing them as they are read saves much time and memory.
 */
#ifndef READ_CONTENTS_H
#define READ_CONTENTS_H

#include <pthread.h>

#include "read/events.h"
#include "read/job.h"

/* The samples that one file has in one series. */
struct file_event {
	size_t file;
	uint64_t line; /* of the first sample; 0 in a format that has no lines */
	size_t order;  /* among those that one worker met */
	uint32_t series;
	uint64_t samples, left_out; /* the latter by --during or --only-thread */
	struct sampling sampling;

	/* The reader may set these. */
	unsigned rank;     /* as in struct event */
	const char *fault; /* why it cannot be taken, after "map '@name'"; or NULL */
	uint64_t fault_line;

	bool is_chosen;
	int64_t factor; /* what its weights are multiplied by in the result */
};

struct file_events {
	struct file_event *items;
	size_t count, capacity;
};

enum columns {
	ONE_COLUMN,
	TWO_COLUMNS,   /* its unit line says so */
	LOOKS_LIKE_TWO /* it has no unit line, but every line ends in two numbers */
};

struct file_contents {
	const struct format *format;
	uint32_t declared; /* one more than the series whose unit holds for the whole file, or 0 */
	enum columns columns;
	bool is_good; /* it is neither empty nor skipped */
};

struct contents {
	const struct job *job;
	struct file_contents *files;
	pthread_mutex_t mutex; /* guards `series` */
	struct interner series;
	struct file_events events;

	/* For the error if the options keep no sample. */
	struct interner threads;
	int64_t last_time;
};

/* The part that one worker records. Zeros, with `all` set, are an empty one. */
struct worker_contents {
	struct contents *all;
	struct buffer key;
	struct interner keys;
	ARRAY(size_t) latest; /* for each key, an index into `events` */
	struct file_events events;
};

void contents_init(struct contents *contents, const struct job *job);
void contents_release(struct contents *contents);

/* The file's entry for this event and unit, which is valid until the next call. */
struct file_event *contents_select(struct worker_contents *part, size_t file, bool shares_series,
                                   struct span event, const struct unit *unit);

/* Says what a whole file turned out to hold, whatever was selected. `unit` may be NULL. */
void contents_declare(struct contents *contents, size_t file, const struct unit *unit,
                      enum columns columns);

/* Moves a worker's part in, and releases it. */
void contents_absorb(struct worker_contents *part);

/* Leaves one entry for each good file and series, in the order of the input. */
void contents_sort(struct contents *contents);

/* The name is borrowed until another series is added. */
struct event contents_event(const struct contents *contents, const struct file_event *entry);

struct unit contents_declared_unit(const struct contents *contents, size_t file);

/* The file that a series belongs to, or SHARED_SERIES. */
#define SHARED_SERIES SIZE_MAX
size_t contents_owner(const struct contents *contents, uint32_t series);

bool contents_have_good_file(const struct contents *contents);

#endif
