/*
 * Records what each file held, while its stacks are summed with those of the others.
 *
 * Which event to keep, and which unit to convert to, is known only once every file has been read.
 * Until then stacks are kept apart by series: an event together with a unit.
 */
#ifndef READ_LEDGER_H
#define READ_LEDGER_H

#include "read/job.h"

/* Flags of a use. */
#define EVENT_PREFERRED 1U  /* is taken before earlier events that lack this flag */
#define EVENT_NO_WEIGHTS 2U /* its values are not numbers, so it cannot be taken */

/* The samples that one file has in one series. */
struct series_use {
	size_t file;
	uint64_t line; /* of the first; 0 in a format that has no lines */
	size_t order;  /* among the uses of one worker */
	uint64_t samples;
	uint32_t series;
	unsigned flags;
	const char *
		fault; /* with EVENT_NO_WEIGHTS: what its values are, and what to do; may be NULL */
	bool is_chosen;
	int64_t factor; /* what its weights are multiplied by in the result */
};

struct series_uses {
	struct series_use *items;
	size_t count, capacity;
};

enum columns {
	ONE_COLUMN,
	TWO_COLUMNS,   /* its unit line says so */
	LOOKS_LIKE_TWO /* it has no unit line, but every line ends in two numbers */
};

struct ledger_file {
	const struct format *format;
	uint32_t declared; /* one more than the series whose unit holds for the whole file, or 0 */
	enum columns columns;
	bool is_good; /* it is neither empty nor skipped */
};

struct ledger {
	const struct job *job;
	bool keeps_files_apart; /* no series is shared between files */
	struct ledger_file *files;
	pthread_mutex_t mutex; /* guards `series` */
	struct interner series;
	struct series_uses uses;
};

/* The part of a ledger that one worker writes. Set `ledger`, and zero the rest. */
struct ledger_page {
	struct ledger *ledger;
	struct buffer key;
	struct interner keys;
	ARRAY(size_t) last_uses; /* for each key, an index into `uses` */
	struct series_uses uses;
	size_t selected;  /* one more than such an index, or 0 */
	uint64_t counted; /* of the stacks added to the profile */
};

void ledger_init(struct ledger *ledger, const struct job *job);
void ledger_release(struct ledger *ledger);

/* Makes the stacks that are added to `profile` from now on part of this series. */
struct series_use *ledger_select(struct ledger_page *page, struct profile *profile, size_t file,
                                 struct span event, const struct unit *unit);

/* Counts the stacks added since the last call as samples of the selected series. */
void ledger_count(struct ledger_page *page, const struct profile *profile);

void ledger_declare(struct ledger *ledger, size_t file, const struct unit *unit,
                    enum columns columns);

/* Moves the page's uses to its ledger, and releases it. */
void ledger_close_page(struct ledger_page *page);

/* Leaves one use for each good file and series, in the order of the input. */
void ledger_sort(struct ledger *ledger);

struct span ledger_event(const struct ledger *ledger, const struct series_use *use);
struct unit ledger_unit(const struct ledger *ledger, const struct series_use *use);
struct unit ledger_declared_unit(const struct ledger *ledger, size_t file);

bool ledger_has_good_file(const struct ledger *ledger);

#endif
