/* What the user asks of the samples, whatever their format. */
#ifndef READ_SAMPLE_OPTIONS_H
#define READ_SAMPLE_OPTIONS_H

#include "base/error.h"
#include "base/string_list.h"

/* What an input can say about a sample, besides its stack and weight. */
enum {
	KNOWS_TIME = 1,
	KNOWS_ORDER = 2,
	KNOWS_THREAD = 4,
	KNOWS_LINE = 8,
	KNOWS_ALL = 15,
	KNOWS_ADDRESS = 16, /* its frames are yet to be named */
};

/* Times are in nanoseconds from the start of the file, and within this of it. */
#define TIME_LIMIT (INT64_MAX / 4)

struct time_range {
	bool is_given;
	int64_t from, to; /* an open end is beyond TIME_LIMIT */
};

/* Only the programs that have the option link the pattern library, so this is a callback. */
struct thread_filter {
	const char *source; /* NULL if there is no filter */
	void *pattern;
	bool (*test)(void *pattern, struct span name, bool *matches, struct error *error);
};

enum weighing { WEIGH_AS_USUAL, WEIGH_SAMPLES, WEIGH_TIME };

#define STEP_AUTO (-1)

/* All zeros asks for nothing. */
struct sample_options {
	struct moments *moments; /* may be NULL; is filled in as far as the input can say */
	struct time_range during;
	struct thread_filter only_thread;
	int64_t step; /* of --by-time, in nanoseconds; or STEP_AUTO, or 0 for no slices */
	bool by_thread, label_files, lines, timeline;
	enum weighing weight;
	struct string_list types;     /* events, sample types or maps; empty for the default */
	const char *symfs, *kallsyms; /* where the names of addresses are; both may be NULL */
	bool no_inline;
};

/* True if a reader should give each sample's time, where it has one. Likewise for threads. */
static inline bool needs_times(const struct sample_options *options)
{
	return options->during.is_given || options->step || options->moments;
}

static inline bool needs_threads(const struct sample_options *options)
{
	return options->only_thread.source || options->by_thread || options->moments;
}

/* How many root frames the options put before each stack. */
static inline uint32_t root_count(const struct sample_options *options)
{
	return (uint32_t)options->label_files + (options->step != 0) + options->by_thread;
}

/* Fails, as in "NAME has no times", if the options ask for more than `knows`. */
MUST_CHECK bool sample_options_check(const struct sample_options *options, unsigned knows,
                                     const char *name, struct error *error);

#endif
