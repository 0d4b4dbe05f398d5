#include "formats/perf/data/backlog.h"

#include "formats/perf/event.h"
#include "formats/perf/name.h"

/* Past this many bytes of backlog, the worker waits after all. */
#define LARGEST_BACKLOG (4 * MIB)

struct located_sample {
	const struct attr *event;
	const struct task *task;
	int64_t time;
	uint64_t period;
	uint32_t depth;
	bool is_truncated;
};

struct task_names {
	bool is_known;
	uint32_t root; /* NO_ID if there is none */
	uint32_t thread;
};

struct flawed_count {
	struct module *module;
	uint64_t samples, latest; /* the latter is the number of the last one counted */
};

void backlog_init(struct backlog *backlog, const struct modules *modules)
{
	*backlog = (struct backlog){ 0 };
	locations_init(&backlog->locations, modules);
}

void backlog_add(struct backlog *backlog, const struct sample_batch *batch,
                 enum processor processor, uint64_t start)
{
	for (size_t i = 0; i < batch->samples.count; i++) {
		const struct placed_sample *sample = &batch->samples.items[i];
		size_t first = backlog->stacks.count;
		enum stack_end end =
			stack_locate(&backlog->locations, sample, processor, &backlog->stacks);
		bool has_time = sample->fields.attr->sample_type & SAMPLE_TIME;

		backlog->ends[end]++;
		ARRAY_PUSH(backlog->samples,
		           (struct located_sample){
				   .event = sample->event,
				   .task = sample->task,
				   .time = has_time ? time_of((weight)sample->fields.time - start)
		                                    : NO_TIME,
				   .period = sample->fields.period,
				   .depth = (uint32_t)(backlog->stacks.count - first),
				   .is_truncated = stack_is_truncated(end),
			   });
	}
}

static struct task_names name_task(struct backlog *backlog, struct parser *parser,
                                   const struct task *task)
{
	struct task_names names = { .is_known = true, .root = NO_ID };
	struct buffer ids = { 0 };
	struct span pid, tid;

	buffer_printf(&ids, "%d %d", task->pid, task->tid);
	tid = buffer_span(&ids);
	pid = span_take_until(&tid, ' ');
	if (perf_wants_root(parser)) {
		perf_name_root(&backlog->name, task->comm, pid, tid, parser->options);
		names.root = profile_frame(parser->profile, buffer_span(&backlog->name));
	}
	if (sink_wants_threads(&parser->sink)) {
		perf_name_thread(&backlog->name, task->comm, tid);
		names.thread = sink_thread(&parser->sink, 0, buffer_span(&backlog->name));
	}
	buffer_release(&ids);
	return names;
}

static struct task_names names_of(struct backlog *backlog, struct parser *parser,
                                  const struct task *task)
{
	while (backlog->tasks.count <= task->index)
		ARRAY_PUSH(backlog->tasks, (struct task_names){ 0 });
	if (!backlog->tasks.items[task->index].is_known)
		backlog->tasks.items[task->index] = name_task(backlog, parser, task);
	return backlog->tasks.items[task->index];
}

static void count_flaw(struct backlog *backlog, struct module *module)
{
	struct flawed_count *count;

	while (backlog->flawed.count <= module->index)
		ARRAY_PUSH(backlog->flawed, (struct flawed_count){ 0 });
	count = &backlog->flawed.items[module->index];
	*count = (struct flawed_count){ module, count->samples + (count->latest != backlog->added),
		                        backlog->added };
}

static void add_frames(struct backlog *backlog, const uint32_t *stack, size_t depth)
{
	const struct locations *locations = &backlog->locations;
	struct frames frames = backlog->frames;

	while (depth--) {
		const struct location_name *name = &locations->names.items[stack[depth]];

		ARRAY_RESERVE(frames, name->count);
		for (uint32_t i = 0; i < name->count; i++)
			frames.items[frames.count++] = locations->frames.items[name->first + i];
		if (UNLIKELY(name->flawed))
			count_flaw(backlog, name->flawed);
	}
	backlog->frames = frames;
}

/* Returns true if the event's samples weigh their periods. */
static bool select_event(struct parser *parser, const struct attr *event)
{
	bool weighs_periods =
		perf_select_event(parser, NULL, buffer_span(&event->name), event->has_periods);

	parser->sink.event->order = event->order;
	/* Newer versions of perf hide the real stack and period of these in the raw data. */
	if (event->sample_type & SAMPLE_RAW &&
	    span_starts(buffer_span(&event->name), SPAN("offcpu-time")))
		parser->sink.event->fault = "cannot be read here; use perf script | perf2folded";
	return weighs_periods;
}

void backlog_drain(struct backlog *backlog, struct parser *parser, bool must_finish)
{
	size_t size = backlog->samples.count * sizeof *backlog->samples.items +
	              backlog->stacks.count * sizeof *backlog->stacks.items;
	const uint32_t *stack = backlog->stacks.items;
	const struct attr *event = NULL;
	bool weighs_periods = false;

	if (!locations_name(&backlog->locations, &parser->sink, parser->options,
	                    must_finish || size > LARGEST_BACKLOG))
		return;
	for (size_t i = 0; i < backlog->samples.count; i++) {
		const struct located_sample *sample = &backlog->samples.items[i];
		struct task_names names = names_of(backlog, parser, sample->task);

		if (!event || sample->event != event)
			weighs_periods = select_event(parser, event = sample->event);
		if (!weighs_periods && event->has_periods)
			perf_note_period(&parser->sink, (int64_t)MIN(sample->period, INT64_MAX));
		backlog->added++;
		backlog->frames.count = 0;
		if (names.root != NO_ID)
			ARRAY_PUSH(backlog->frames, names.root);
		if (sample->is_truncated)
			ARRAY_PUSH(backlog->frames,
			           profile_frame(parser->profile, SPAN(TRUNCATED_NAME)));
		add_frames(backlog, stack, sample->depth);
		stack += sample->depth;
		sink_add_frames(
			&parser->sink,
			(struct sample){ .thread =
		                                 event->sample_type & SAMPLE_TID ? names.thread : 0,
		                         .time = sample->time,
		                         .value = WEIGHT(weighs_periods ? sample->period : 1) },
			backlog->frames.items, backlog->frames.count);
	}
	backlog->samples.count = backlog->stacks.count = 0;
}

void backlog_release(struct backlog *backlog)
{
	for (size_t i = 0; i < backlog->flawed.count; i++)
		if (backlog->flawed.items[i].module)
			backlog->flawed.items[i].module->flawed_samples +=
				backlog->flawed.items[i].samples;
	locations_release(&backlog->locations);
	ARRAY_RELEASE(backlog->samples);
	ARRAY_RELEASE(backlog->stacks);
	ARRAY_RELEASE(backlog->tasks);
	ARRAY_RELEASE(backlog->flawed);
	ARRAY_RELEASE(backlog->frames);
	buffer_release(&backlog->name);
}
