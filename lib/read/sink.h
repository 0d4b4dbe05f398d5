/*
 * The sink stands between every reader and the profile. A reader says what it saw, and the sink
 * alone applies the sample options, sums the samples of each stack, and keeps the order for a
 * timeline. Each worker has one.
 */
#ifndef READ_SINK_H
#define READ_SINK_H

#include "base/id_map.h"
#include "profile/stack_table.h"
#include "read/contents.h"
#include "read/moments.h"

#define NO_TIME INT64_MIN

/* For a timeline, the samples of each thread must come in time order. */
struct sample {
	uint32_t stack;  /* from sink_stack() */
	uint32_t thread; /* from sink_thread(); 0 if it is not known or not wanted */
	int64_t time;    /* in nanoseconds from the file's start; NO_TIME if it is not known */
	weight value;
};

/* The samples of one stack that have the same series and root frames. */
struct stack_sum {
	weight value;
	uint32_t stack, group;
};

struct sink {
	struct profile *profile;
	const struct sample_options *options;
	bool is_plain; /* the options keep every sample, and add no root frame and no order */

	/* About the file being read. */
	size_t file;
	bool shares_series;
	uint32_t label;
	struct file_event *event; /* the one selected */
	unsigned found, missed;   /* KNOWS_ bits: what any frame had, and what any sample lacked */

	/* What sink_flush() has yet to add to the profile. */
	struct stack_table stacks;
	ARRAY(struct stack_sum) sums;
	struct id_map sum_indexes;  /* by group and stack */
	struct frames latest_sums;  /* for each stack, the sum that it was last added to */
	size_t first_run;           /* of the timeline; later runs still hold indexes of sums */
	struct frames open_threads; /* those that have runs */
	size_t first_moment;        /* later moments are of stacks that are still sums */

	struct interner groups;
	uint32_t plain_group; /* of all samples of the selected event if `is_plain`; or NO_ID */
	struct interner thread_keys;
	ARRAY(struct thread) threads;
	uint32_t track_count;
	struct id_map slices; /* frames, by their start */
	int64_t last_time;
	struct moments moments; /* with the sink's ids of threads */
	struct worker_contents contents;
	struct error failure; /* of the thread filter, if it has a message */
	struct frames scratch;
	struct buffer name;
};

void sink_init(struct sink *sink, struct profile *profile, const struct sample_options *options,
               struct contents *contents);

/* Says which file the samples that follow are from. Another file's must have been flushed. */
void sink_start(struct sink *sink, size_t file, bool shares_series);

/* Says which event they are samples of, and their unit. The result is valid until the next call. */
struct file_event *sink_select(struct sink *sink, struct span event, const struct unit *unit);

/* True if the options need each sample's thread, so that it is worth naming. */
static inline bool sink_wants_threads(const struct sink *sink)
{
	return needs_threads(sink->options) || sink->options->timeline;
}

/* The id of a thread. `key` tells it from others of the same name. */
uint32_t sink_thread(struct sink *sink, uint64_t key, struct span name);

/* True unless --only-thread leaves the thread out. */
bool sink_keeps_thread(const struct sink *sink, uint32_t thread);

/* The id of a frame. Its position counts only if the options ask for lines. */
uint32_t sink_frame(struct sink *sink, const struct frame *frame);

/* The id of a stack of frames and other stacks, root first. It is valid until the next flush. */
static inline uint32_t sink_stack(struct sink *sink, const uint32_t *items, size_t count)
{
	return stack_table_add(&sink->stacks, items, count);
}

/* Gives up the moments, so that samples may take the fast path. One with NO_TIME does so too. */
void sink_lacks_times(struct sink *sink);

/* The slow paths of the two functions below. */
void sink_sum(struct sink *sink, struct sample sample);
void sink_add_below_roots(struct sink *sink, struct sample sample, const uint32_t *frames,
                          size_t depth);

/* Adds a sample by the id of its stack, which takes the same time however deep that is. */
static ALWAYS_INLINE void sink_add(struct sink *sink, struct sample sample)
{
	uint32_t index = stack_index(sample.stack);
	uint32_t latest = index < sink->latest_sums.count ? sink->latest_sums.items[index] : NO_ID;

	sink->event->samples++;
	if (latest != NO_ID && sink->sums.items[latest].group == sink->plain_group)
		weight_add(&sink->sums.items[latest].value, sample.value);
	else
		sink_sum(sink, sample);
}

/*
 * Adds a sample by its frames, for formats that spell out every stack. `sample.stack` is not read.
 * Such a sample cannot be discarded.
 */
static ALWAYS_INLINE void sink_add_frames(struct sink *sink, struct sample sample,
                                          const uint32_t *frames, size_t depth)
{
	sink->event->samples++;
	if (sink->is_plain && depth)
		profile_add(sink->profile, frames, depth, sample.value);
	else
		sink_add_below_roots(sink, sample, frames, depth);
}

/* The same for folded text, without looking for an equal stack. Only a label may be asked for. */
void sink_add_new(struct sink *sink, const uint32_t *frames, size_t depth, weight value);

/* A sample of which only the weight is known. */
static inline struct sample sample_of(weight value)
{
	return (struct sample){ .time = NO_TIME, .value = value };
}

/* A time that is given as a number of any size. */
static inline int64_t time_of(weight nanoseconds)
{
	return (int64_t)MAX(MIN(nanoseconds, TIME_LIMIT), -TIME_LIMIT);
}

/* Adds all that is pending to the profile. Past a limit it fails, and adds nothing. */
MUST_CHECK bool sink_flush(struct sink *sink, struct error *error);

/* Forgets it instead, since the file turned out to be bad. */
void sink_discard(struct sink *sink);

/* Hands what the sink has learned about the files to the contents, and releases it. */
void sink_close(struct sink *sink);

#endif
