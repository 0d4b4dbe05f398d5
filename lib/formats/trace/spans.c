#include "formats/trace/spans.h"

#include "formats/python.h"
#include "read/call_stack.h"
#include "read/intervals.h"

static int by_time(const void *first, const void *second)
{
	const struct trace_span *a = first, *b = second;

	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->order, b->order);
}

/* Most writers keep the order already. */
static void sort_spans_by_time(struct trace_spans *spans)
{
	for (size_t i = 1; i < spans->count; i++) {
		if (by_time(&spans->items[i - 1], &spans->items[i]) > 0) {
			ARRAY_SORT(*spans, by_time);
			return;
		}
	}
}

static const struct trace_label *label_of(const struct trace *trace, uint32_t id, struct span *name,
                                          struct span *rest)
{
	struct span stored = interner_get(&trace->labels, id);
	const struct trace_label *label = (const void *)stored.data;

	*name = (struct span){ label->text, label->name_size };
	*rest = span_between(span_end(*name), span_end(stored));
	return label;
}

/* clang's totals are sums, and it writes children first. Only its async events are spans. */
static void follow_writer(const struct trace *trace, struct trace_spans *spans)
{
	size_t kept = 0;

	for (size_t i = 0; i < spans->count; i++) {
		struct trace_span span = spans->items[i];
		struct span name, rest;
		bool is_async = label_of(trace, span.label, &name, &rest)->is_async;

		span.order = trace->is_clang ? UINT32_MAX - span.order : span.order;
		if (trace->is_clang ? !span_starts(name, SPAN("Total ")) : !is_async)
			spans->items[kept++] = span;
	}
	spans->count = kept;
}

/* An E closes the latest open B, whatever its name. Returns how many stay open. */
static size_t pair_marks(struct trace_thread *thread)
{
	struct trace_spans *spans = &thread->spans;
	size_t unclosed;
	ARRAY(size_t) open = { 0 };
	int64_t last = INT64_MIN;

	sort_spans_by_time(&thread->marks);
	for (size_t i = 0; i < thread->marks.count; i++) {
		struct trace_span mark = thread->marks.items[i];

		if (mark.label != NO_ID) {
			ARRAY_PUSH(open, spans->count);
			ARRAY_PUSH(*spans, mark);
		} else if (open.count) {
			spans->items[open.items[--open.count]].end = mark.start;
		}
	}
	for (size_t i = 0; open.count && i < spans->count; i++)
		last = MAX(last, spans->items[i].end);
	for (size_t i = 0; i < open.count; i++)
		spans->items[open.items[i]].end = last;
	unclosed = open.count;
	ARRAY_RELEASE(open);
	ARRAY_RELEASE(thread->marks);
	return unclosed;
}

uint64_t trace_settle_spans(struct trace *trace)
{
	uint64_t unclosed = 0;

	for (size_t index = 0; index < trace->threads.count; index++) {
		struct trace_thread *thread = &trace->threads.items[index];

		follow_writer(trace, &thread->spans);
		unclosed += pair_marks(thread);
		sort_spans_by_time(&thread->spans);
	}
	return unclosed;
}

struct open_span {
	int64_t end;
	int64_t first_end; /* among it and the spans below it */
};

struct sweep {
	const struct trace *trace;
	struct sink *sink;
	uint32_t *frames; /* for each label; NO_ID until it is needed */
	struct buffer name;
	bool has_lines;

	uint32_t thread;
	int64_t origin, time;
	ARRAY(struct open_span) open;
	struct call_stack calls;
};

static uint32_t name_span(struct sweep *sweep, uint32_t id)
{
	struct span name, rest;
	const struct trace_label *label = label_of(sweep->trace, id, &name, &rest);

	sweep->has_lines |= label->line > 0;
	if (label->is_python)
		return python_frame(sweep->sink, name, rest, label->line);
	buffer_set(&sweep->name, name.size ? name : SPAN("[unknown]"));
	if (sweep->trace->is_clang && rest.size) {
		buffer_add(&sweep->name, SPAN(": "));
		buffer_add(&sweep->name, rest);
	}
	return profile_frame(sweep->sink->profile, buffer_span(&sweep->name));
}

static void open_span(struct sweep *sweep, uint32_t frame, int64_t end)
{
	int64_t first_end = sweep->open.count ? MIN(end, ARRAY_LAST(sweep->open).first_end) : end;

	ARRAY_PUSH(sweep->open, (struct open_span){ end, first_end });
	call_stack_push(&sweep->calls, frame);
}

/* A span that outlasts its parent goes on without it. */
static void close_ended_spans(struct sweep *sweep)
{
	size_t count = sweep->open.count;

	while (sweep->open.count && ARRAY_LAST(sweep->open).first_end <= sweep->time)
		sweep->open.count--;
	call_stack_cut(&sweep->calls, sweep->open.count);
	for (size_t i = sweep->open.count; i < count; i++)
		if (sweep->open.items[i].end > sweep->time)
			open_span(sweep, sweep->calls.frames.items[i], sweep->open.items[i].end);
}

static void advance(struct sweep *sweep, int64_t time)
{
	while (sweep->open.count && sweep->time < time) {
		int64_t end = MIN(time, ARRAY_LAST(sweep->open).first_end);
		uint32_t stack = call_stack_id(&sweep->calls, sweep->sink, 0, sweep->open.count);

		sink_add_interval(sweep->sink,
		                  (struct sample){ stack, sweep->thread,
		                                   sweep->time - sweep->origin, WEIGHT(1) / 1000 },
		                  end - sweep->origin);
		sweep->time = end;
		close_ended_spans(sweep);
	}
	sweep->time = time;
}

static void sweep_thread(struct sweep *sweep, const struct trace_thread *thread)
{
	sweep->thread = sink_thread(sweep->sink, (uint64_t)(thread - sweep->trace->threads.items),
	                            buffer_span(&thread->name));
	for (size_t index = 0; index < thread->spans.count; index++) {
		const struct trace_span *span = &thread->spans.items[index];

		if (span->end == span->start)
			continue;
		advance(sweep, span->start);
		if (sweep->frames[span->label] == NO_ID)
			sweep->frames[span->label] = name_span(sweep, span->label);
		open_span(sweep, sweep->frames[span->label], span->end);
	}
	advance(sweep, INT64_MAX);
}

static int by_first_span(const void *first, const void *second)
{
	const struct trace_thread *a = *(const struct trace_thread *const *)first,
				  *b = *(const struct trace_thread *const *)second;
	int order = COMPARE(a->spans.items->start, b->spans.items->start);

	return order ? order : COMPARE(a, b);
}

void trace_add_spans(const struct trace *trace, struct parser *parser, int64_t origin)
{
	struct sweep sweep = { .trace = trace,
		               .sink = &parser->sink,
		               .frames = ids_new(interner_count(&trace->labels)),
		               .origin = origin };
	ARRAY(const struct trace_thread *) threads = { 0 };

	for (size_t i = 0; i < trace->threads.count; i++)
		if (trace->threads.items[i].spans.count)
			ARRAY_PUSH(threads, &trace->threads.items[i]);
	ARRAY_SORT(threads, by_first_span);
	for (size_t i = 0; i < threads.count; i++)
		sweep_thread(&sweep, threads.items[i]);
	/* V8's frames may have had some. */
	if (!sweep.has_lines)
		parser_lacks(parser, KNOWS_LINE);
	ARRAY_RELEASE(threads);
	free(sweep.frames);
	buffer_release(&sweep.name);
	ARRAY_RELEASE(sweep.open);
	call_stack_release(&sweep.calls);
}
