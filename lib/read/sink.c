#include "read/sink.h"

#include "read/slices.h"

/* All that keeps the samples of one stack apart. A frame that is not wanted is NO_ID. */
struct group {
	uint32_t series;
	uint32_t roots[3]; /* file, time and thread */
};

struct thread {
	uint32_t frame;
	bool is_kept;

	/* Its last sample's group, which the next is likely to have too. */
	uint32_t group;
	struct group parts;
	int64_t slice;

	/* Its run that may still grow. */
	uint32_t track, run_sum; /* the track is NO_ID if there is none */
	weight run_value;
};

static struct thread new_thread(uint32_t frame, bool is_kept)
{
	return (struct thread){
		.frame = frame, .is_kept = is_kept, .group = NO_ID, .slice = NO_TIME, .track = NO_ID
	};
}

static bool is_plain(const struct sample_options *options)
{
	return !options->during.is_given && !options->only_thread.source && !root_count(options) &&
	       !options->timeline;
}

void sink_init(struct sink *sink, struct profile *profile, const struct sample_options *options,
               struct contents *contents)
{
	*sink = (struct sink){
		.profile = profile,
		.options = options,
		.is_plain = is_plain(options) && !options->moments,
		.contents.all = contents,
	};
	interner_add(&sink->thread_keys, SPAN(""));
	ARRAY_PUSH(sink->threads, new_thread(NO_ID, true));
}

void sink_start(struct sink *sink, size_t file, bool shares_series)
{
	const char *name = job_position(sink->contents.all->job, file, 0).name;

	sink->file = file;
	sink->shares_series = shares_series;
	sink->label =
		sink->options->label_files ? profile_frame(sink->profile, span_of(name)) : NO_ID;
	sink->found = sink->missed = 0;
}

struct file_event *sink_select(struct sink *sink, struct span event, const struct unit *unit)
{
	sink->event =
		contents_select(&sink->contents, sink->file, sink->shares_series, event, unit);
	if (sink->profile->series != sink->event->series)
		profile_flush(sink->profile);
	sink->profile->series = sink->event->series;
	sink->plain_group = NO_ID;
	return sink->event;
}

uint32_t sink_thread(struct sink *sink, uint64_t key, struct span name)
{
	const struct thread_filter *filter = &sink->options->only_thread;
	bool is_kept = true;
	uint32_t id, frame;

	buffer_set(&sink->name, (struct span){ (const char *)&key, sizeof key });
	buffer_add(&sink->name, name);
	id = interner_add(&sink->thread_keys, buffer_span(&sink->name));
	if (id < sink->threads.count)
		return id;
	frame = profile_frame(sink->profile, name);
	if (filter->source && !filter->test(filter->pattern, profile_name(sink->profile, frame),
	                                    &is_kept, &sink->failure))
		is_kept = false;
	ARRAY_PUSH(sink->threads, new_thread(frame, is_kept));
	return id;
}

bool sink_keeps_thread(const struct sink *sink, uint32_t thread)
{
	return sink->threads.items[thread].is_kept;
}

uint32_t sink_frame(struct sink *sink, const struct frame *frame)
{
	struct frame shown = *frame;

	if (!sink->options->lines)
		shown.file.size = (size_t)(shown.line = 0);
	if (shown.file.size || shown.line)
		sink->found |= KNOWS_LINE;
	return profile_frame_of(sink->profile, &shown, &sink->name);
}

static bool keeps(struct sink *sink, const struct sample *sample)
{
	const struct sample_options *options = sink->options;
	const struct time_range *range = &options->during;
	bool lacks_time = sample->time == NO_TIME && (range->is_given || options->step);
	bool lacks_thread = !sample->thread && (options->only_thread.source || options->by_thread);
	unsigned missed = (lacks_time ? KNOWS_TIME : 0) | (lacks_thread ? KNOWS_THREAD : 0);
	bool is_kept =
		!missed && sink->threads.items[sample->thread].is_kept &&
		(!range->is_given || (sample->time >= range->from && sample->time < range->to));

	sink->missed |= missed;
	sink->last_time = MAX(sink->last_time, sample->time);
	sink->event->left_out += !is_kept;
	return is_kept;
}

static uint32_t slice_frame(struct sink *sink, int64_t start)
{
	uint32_t frame = id_map_get(&sink->slices, (uint64_t)start);

	if (frame != NO_ID)
		return frame;
	sink->name.size = 0;
	slice_add_name(&sink->name, start, sink->options->step);
	return id_map_add(&sink->slices, (uint64_t)start,
	                  profile_frame(sink->profile, buffer_span(&sink->name)));
}

/* Brings the group of the sample's thread up to date, and returns the thread. */
static struct thread *find_group(struct sink *sink, const struct sample *sample)
{
	const struct sample_options *options = sink->options;
	struct thread *thread = &sink->threads.items[sample->thread];
	int64_t slice = options->step ? slice_start(options, sample->time) : 0;

	if (thread->slice != slice || thread->parts.series != sink->event->series ||
	    thread->parts.roots[0] != sink->label) {
		thread->slice = slice;
		thread->parts = (struct group){ sink->event->series,
			                        { sink->label,
			                          options->step ? slice_frame(sink, slice) : NO_ID,
			                          options->by_thread ? thread->frame : NO_ID } };
		thread->group = NO_ID;
	}
	return thread;
}

static void start_with_roots(struct frames *frames, const struct group *group)
{
	frames->count = 0;
	for (size_t i = 0; i < LENGTH(group->roots); i++)
		if (group->roots[i] != NO_ID)
			ARRAY_PUSH(*frames, group->roots[i]);
}

/* A sample with no frames must not seem to be of its last root. */
static void mark_if_empty(struct sink *sink, size_t depth)
{
	if (!depth)
		ARRAY_PUSH(sink->scratch, profile_frame(sink->profile, SPAN(EMPTY_STACK_NAME)));
}

static uint32_t find_sum(struct sink *sink, uint32_t stack, uint32_t group)
{
	uint32_t *latest;

	while (sink->latest_sums.count <= stack_index(stack))
		ARRAY_PUSH(sink->latest_sums, NO_ID);
	latest = &sink->latest_sums.items[stack_index(stack)];
	if (*latest != NO_ID && sink->sums.items[*latest].group == group)
		return *latest;
	/* Most stacks have only one sum, which then needs no place in the map. */
	if (*latest == NO_ID) {
		*latest = (uint32_t)sink->sums.count;
	} else {
		id_map_add(&sink->sum_indexes,
		           (uint64_t)sink->sums.items[*latest].group << 32 | stack, *latest);
		*latest = id_map_add(&sink->sum_indexes, (uint64_t)group << 32 | stack,
		                     (uint32_t)sink->sums.count);
	}
	if (*latest == sink->sums.count)
		ARRAY_PUSH(sink->sums, (struct stack_sum){ 0, stack, group });
	return *latest;
}

static void end_run(struct sink *sink, const struct thread *thread)
{
	timeline_add(&sink->profile->timeline, thread->run_sum, thread->track, thread->run_value);
}

static void add_to_run(struct sink *sink, const struct sample *sample, uint32_t sum)
{
	struct thread *thread = &sink->threads.items[sample->thread];

	if (thread->track == NO_ID) {
		thread->track = sink->track_count++;
		ARRAY_PUSH(sink->open_threads, sample->thread);
	} else if (thread->run_sum != sum) {
		end_run(sink, thread);
	} else {
		weight_add(&thread->run_value, sample->value);
		return;
	}
	thread->run_sum = sum;
	thread->run_value = sample->value;
}

static bool keeps_moments(const struct sink *sink)
{
	return sink->options->moments && !sink->moments.lacks_times;
}

void sink_lacks_times(struct sink *sink)
{
	if (keeps_moments(sink)) {
		sink->moments.lacks_times = true;
		sink->is_plain = is_plain(sink->options);
	}
}

static void add_moment(struct sink *sink, const struct sample *sample, uint32_t sum)
{
	moments_add(&sink->moments,
	            (struct moment){ sample->value, slice_start(sink->options, sample->time),
	                             (uint32_t)sink->moments.stacks.count + sum, sample->thread });
}

void sink_sum(struct sink *sink, struct sample sample)
{
	struct thread *thread;
	uint32_t sum;

	if (sample.time == NO_TIME)
		sink_lacks_times(sink);
	if (!keeps(sink, &sample) || !sample.value)
		return;
	thread = find_group(sink, &sample);
	if (thread->group == NO_ID)
		thread->group =
			interner_add_bytes(&sink->groups, &thread->parts, sizeof thread->parts);
	if (sink->is_plain)
		sink->plain_group = thread->group;
	sum = find_sum(sink, sample.stack, thread->group);
	if (sink->options->timeline)
		add_to_run(sink, &sample, sum);
	else
		weight_add(&sink->sums.items[sum].value, sample.value);
	if (keeps_moments(sink))
		add_moment(sink, &sample, sum);
}

void sink_add_below_roots(struct sink *sink, struct sample sample, const uint32_t *frames,
                          size_t depth)
{
	if (sample.time == NO_TIME)
		sink_lacks_times(sink);
	if (sink->options->timeline || keeps_moments(sink)) {
		sample.stack = sink_stack(sink, frames, depth);
		sink_sum(sink, sample);
	} else if (keeps(sink, &sample)) {
		start_with_roots(&sink->scratch, &find_group(sink, &sample)->parts);
		ARRAY_APPEND(sink->scratch, frames, depth);
		mark_if_empty(sink, depth);
		profile_add(sink->profile, sink->scratch.items, sink->scratch.count, sample.value);
	}
}

void sink_add_new(struct sink *sink, const uint32_t *frames, size_t depth, weight value)
{
	size_t roots = sink->label != NO_ID;
	struct stack *stack = profile_append(sink->profile, roots + depth);

	stack->frames[0] = sink->label;
	memcpy(stack->frames + roots, frames, depth * sizeof *frames);
	stack->value = value;
	sink->event->samples++;
}

/* A name may be so long that even a shallow stack passes the limit, which takes a closer look. */
static bool check_sums(struct sink *sink, struct error *error)
{
	for (size_t i = 0; i < sink->sums.count; i++) {
		uint32_t stack = sink->sums.items[i].stack;

		if (!stack_table_charge(&sink->stacks, stack, error))
			return false;
	}
	for (size_t i = 0; i < sink->sums.count; i++) {
		uint32_t stack = sink->sums.items[i].stack;

		if (profile_surely_fits(sink->profile, stack_table_depth(&sink->stacks, stack)))
			continue;
		sink->scratch.count = 0;
		stack_table_expand(&sink->stacks, stack, &sink->scratch);
		if (!profile_check_size(sink->profile, sink->scratch.items, sink->scratch.count,
		                        error))
			return false;
	}
	return true;
}

static void add_sum(struct sink *sink, const struct stack_sum *sum, bool is_first_flush)
{
	const struct group *group = (const void *)interner_get(&sink->groups, sum->group).data;
	struct profile *profile = sink->profile;
	struct frames *frames = &sink->scratch;

	if (profile->series != group->series)
		profile_flush(profile);
	profile->series = group->series;
	start_with_roots(frames, group);
	stack_table_expand(&sink->stacks, sum->stack, frames);
	mark_if_empty(sink, stack_table_depth(&sink->stacks, sum->stack));
	/* Runs and moments refer to their own stacks, and the first ones have none to join. */
	if (sink->options->timeline || keeps_moments(sink) || is_first_flush)
		profile_add_new(profile, frames->items, frames->count, sum->value);
	else
		profile_add(profile, frames->items, frames->count, sum->value);
	if (keeps_moments(sink))
		ARRAY_PUSH(sink->moments.stacks, ARRAY_LAST(profile->stacks));
}

bool sink_flush(struct sink *sink, struct error *error)
{
	struct profile *profile = sink->profile;
	uint32_t series = profile->series, first_stack = (uint32_t)profile->stacks.count;
	bool ok = sink->failure.message[0] ? FAIL(error, "%s", sink->failure.message)
	                                   : check_sums(sink, error);

	if (ok) {
		for (size_t i = 0; i < sink->sums.count; i++)
			add_sum(sink, &sink->sums.items[i], !first_stack);
		profile_flush(profile);
		profile->series = series;
		for (size_t i = 0; i < sink->open_threads.count; i++)
			end_run(sink, &sink->threads.items[sink->open_threads.items[i]]);
		for (; sink->first_run < profile->timeline.count; sink->first_run++)
			profile->timeline.stacks[sink->first_run] += first_stack;
		sink->first_moment = keeps_moments(sink) ? sink->moments.list.count : 0;
	}
	sink_discard(sink);
	return ok;
}

void sink_discard(struct sink *sink)
{
	while (sink->open_threads.count)
		sink->threads.items[sink->open_threads.items[--sink->open_threads.count]].track =
			NO_ID;
	sink->profile->timeline.count = sink->first_run;
	moments_truncate(&sink->moments, sink->first_moment);
	sink->sums.count = sink->latest_sums.count = 0;
	id_map_clear(&sink->sum_indexes);
	stack_table_release(&sink->stacks);
}

static void hand_over_moments(struct sink *sink, struct moments *all)
{
	uint32_t *threads = ids_new(sink->threads.count);

	for (size_t i = 0; i < sink->threads.count; i++)
		threads[i] = interner_add(
			&all->threads,
			i ? profile_name(sink->profile, sink->threads.items[i].frame) : SPAN(""));
	moments_absorb(all, &sink->moments, threads);
	free(threads);
}

void sink_close(struct sink *sink)
{
	struct contents *contents = sink->contents.all;

	for (size_t i = 1; sink->options->only_thread.source && i < sink->threads.count; i++)
		interner_add(&contents->threads,
		             profile_name(sink->profile, sink->threads.items[i].frame));
	contents->last_time = MAX(contents->last_time, sink->last_time);
	if (sink->options->moments)
		hand_over_moments(sink, sink->options->moments);
	contents_absorb(&sink->contents);
	stack_table_release(&sink->stacks);
	ARRAY_RELEASE(sink->sums);
	id_map_release(&sink->sum_indexes);
	ARRAY_RELEASE(sink->latest_sums);
	ARRAY_RELEASE(sink->open_threads);
	interner_release(&sink->groups);
	interner_release(&sink->thread_keys);
	ARRAY_RELEASE(sink->threads);
	id_map_release(&sink->slices);
	ARRAY_RELEASE(sink->scratch);
	buffer_release(&sink->name);
}
