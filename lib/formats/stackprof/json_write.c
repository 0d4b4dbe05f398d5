#include "formats/stackprof/json_write.h"

#include "base/weight.h"

/* An id and its comma, copied whole. */
#define ID_ROOM 24

struct edge {
	uint32_t callee, next; /* the caller's next edge, counted from 1 */
	weight count;          /* recursion can take it past any count of samples */
};

struct frame_totals {
	int64_t samples, total_samples;
	size_t last_stack;   /* counted from 1 */
	uint32_t first_edge; /* likewise */
	uint32_t id_size;
	char id[ID_ROOM];
};

struct totals {
	struct frame_totals *frames;
	struct interner calls;
	ARRAY(struct edge) edges;
};

static void count_call(struct totals *totals, const uint32_t call[2], int64_t count)
{
	uint32_t index = interner_add_bytes(&totals->calls, call, 2 * sizeof *call);

	if (index == totals->edges.count) {
		ARRAY_PUSH(totals->edges,
		           (struct edge){ call[1], totals->frames[call[0]].first_edge, 0 });
		totals->frames[call[0]].first_edge = index + 1;
	}
	totals->edges.items[index].count += count;
}

/* As stackprof counts: a frame once a sample, but a call each time that it is on the stack. */
static void count_totals(const struct dump *dump, struct totals *totals)
{
	int64_t *counts = memory_zeroed(interner_count(&dump->sequences), sizeof *counts);

	for (size_t i = 0; i < dump->runs.count; i++)
		counts[dump->runs.items[i].stack] += dump->runs.items[i].count;
	for (uint32_t index = 0; index < interner_count(&dump->sequences); index++) {
		struct sequence stack = dump_sequence(dump, counts[index] ? index : NO_ID);

		for (size_t level = 0; level < stack.count; level++) {
			struct frame_totals *frame = &totals->frames[stack.items[level]];

			frame->total_samples +=
				frame->last_stack == (size_t)index + 1 ? 0 : counts[index];
			frame->last_stack = (size_t)index + 1;
			if (level + 1 == stack.count)
				frame->samples += counts[index];
			else
				count_call(totals, stack.items + level, counts[index]);
		}
	}
	free(counts);
}

/* Every item is followed by a comma, and the last one gives way to the bracket. */
static void close_with(struct buffer *out, struct span closing)
{
	out->size -= span_last(buffer_span(out)) == ',';
	buffer_add(out, closing);
}

static void add_item(struct buffer *out, int64_t value)
{
	buffer_add_i64(out, value);
	buffer_add_char(out, ',');
}

static void add_members(struct buffer *out, struct span members)
{
	buffer_add_char(out, '{');
	buffer_add(out, members);
	if (members.size)
		buffer_add_char(out, ',');
}

static void add_total(struct buffer *out, const char *name, struct dump_total total)
{
	if (total.is_present) {
		buffer_printf(out, "\"%s\":", name);
		add_item(out, total.value);
	}
}

static void add_key(struct buffer *out, int64_t id)
{
	buffer_add_char(out, '"');
	buffer_add_i64(out, id);
	buffer_add(out, SPAN("\":"));
}

static void add_frame(struct buffer *out, const struct dump *dump, const struct totals *totals,
                      size_t index)
{
	const struct frame_totals *own = &totals->frames[index];

	add_key(out, dump->frames.items[index].id);
	add_members(out, dump->frames.items[index].members);
	add_total(out, "total_samples", (struct dump_total){ true, own->total_samples });
	add_total(out, "samples", (struct dump_total){ true, own->samples });
	if (own->first_edge)
		buffer_add(out, SPAN("\"edges\":{"));
	for (uint32_t next = own->first_edge; next; next = totals->edges.items[next - 1].next) {
		const struct edge *edge = &totals->edges.items[next - 1];

		add_key(out, dump->frames.items[edge->callee].id);
		buffer_add_weight(out, WEIGHT(edge->count));
		buffer_add_char(out, ',');
	}
	close_with(out, own->first_edge ? SPAN("}},") : SPAN("},"));
}

static void format_ids(const struct dump *dump, struct totals *totals)
{
	struct buffer id = { 0 };

	for (size_t i = 0; i < dump->frames.count; i++) {
		id.size = 0;
		add_item(&id, dump->frames.items[i].id);
		memcpy(totals->frames[i].id, id.data, id.size);
		totals->frames[i].id_size = (uint32_t)id.size;
	}
	buffer_release(&id);
}

static void add_ids(struct buffer *out, const struct totals *totals, struct sequence stack)
{
	char *end = buffer_reserve(out, stack.count * ID_ROOM);

	for (size_t level = 0; level < stack.count; level++) {
		const struct frame_totals *frame = &totals->frames[stack.items[level]];

		memcpy(end, frame->id, ID_ROOM);
		end += frame->id_size;
	}
	out->size = (size_t)(end - out->data);
}

/* Writes `raw`, or `raw_lines` if `totals` is NULL. */
static void write_raw(const struct dump *dump, const struct totals *totals, struct output *output)
{
	struct buffer *out = &output->pending;

	buffer_add(out, totals ? SPAN("\"raw\":[") : SPAN("\"raw_lines\":["));
	for (size_t i = 0; i < dump->runs.count && output_drain(output); i++) {
		struct dump_run run = dump->runs.items[i];
		struct sequence sequence = dump_sequence(dump, totals ? run.stack : run.lines);

		add_item(out, (int64_t)sequence.count);
		if (totals)
			add_ids(out, totals, sequence);
		else
			for (size_t level = 0; level < sequence.count; level++)
				add_item(out, (int32_t)sequence.items[level]);
		add_item(out, run.count);
	}
	close_with(out, SPAN("],"));
}

static void write_times(const char *name, const struct dump_times *times, struct output *output)
{
	if (!times->is_present)
		return;
	buffer_printf(&output->pending, "\"%s\":[", name);
	for (size_t i = 0; i < times->count && output_drain(output); i++)
		add_item(&output->pending, times->items[i]);
	close_with(&output->pending, SPAN("],"));
}

void json_write(const struct dump *dump, struct output *output)
{
	struct totals totals = { .frames =
		                         memory_zeroed(dump->frames.count, sizeof *totals.frames) };
	struct buffer *out = &output->pending;

	count_totals(dump, &totals);
	format_ids(dump, &totals);
	add_members(out, buffer_span(&dump->members));
	add_total(out, "samples", dump->samples);
	add_total(out, "gc_samples", dump->gc_samples);
	buffer_add(out, SPAN("\"frames\":{"));
	for (size_t i = 0; i < dump->frames.count && output_drain(output); i++)
		add_frame(out, dump, &totals, i);
	close_with(out, SPAN("},"));
	if (dump->has_raw)
		write_raw(dump, &totals, output);
	if (dump->has_lines)
		write_raw(dump, NULL, output);
	write_times("raw_sample_timestamps", &dump->timestamps, output);
	write_times("raw_timestamp_deltas", &dump->deltas, output);
	close_with(out, SPAN("}\n"));
	free(totals.frames);
	interner_release(&totals.calls);
	ARRAY_RELEASE(totals.edges);
}
