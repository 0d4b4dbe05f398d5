/* A stack trace has frames, leaf first. A frame has a method, and that has a class and a name. */
#include "formats/jfr/stacks.h"

#define UNKNOWN SPAN("[unknown]")

void jfr_namer_start(struct jfr_namer *namer, const struct jfr_chunk *chunk, struct sink *sink)
{
	namer->chunk = chunk;
	namer->sink = sink;
	id_map_clear(&namer->methods);
	id_map_clear(&namer->sites);
	id_map_clear(&namer->traces);
	id_map_clear(&namer->threads);
	namer->stacks.count = 0;
}

/* The class of such a frame is its library, or nothing. To the JDK, Native is a Java method. */
static bool is_native_code(struct jfr_namer *namer, const struct jfr_record *frame)
{
	const struct jfr_chunk *chunk = namer->chunk;
	struct jfr_place kind = jfr_follow(frame, JFR_TYPE);

	return chunk->is_async_profiler &&
	       (jfr_has_text(chunk, kind, SPAN("Native"), &namer->name) ||
	        jfr_has_text(chunk, kind, SPAN("C++"), &namer->name) ||
	        jfr_has_text(chunk, kind, SPAN("Kernel"), &namer->name));
}

static void add_class(struct jfr_namer *namer, struct jfr_place place)
{
	struct buffer *name = &namer->name;
	struct jfr_record class;

	jfr_record_at(namer->chunk, place, &class);
	jfr_add_text(namer->chunk, jfr_follow(&class, JFR_NAME), name);
	name->size = java_class_without_suffix(buffer_span(name)).size;
	for (size_t i = 0; i < name->size; i++)
		if (name->data[i] == '/')
			name->data[i] = '.';
}

static uint32_t name_method(struct jfr_namer *namer, const struct jfr_record *frame)
{
	bool has_class = !is_native_code(namer, frame);
	struct buffer *name = &namer->name;
	struct jfr_record method;
	size_t start;

	jfr_record_at(namer->chunk, jfr_follow(frame, JFR_METHOD), &method);
	name->size = 0;
	if (has_class)
		add_class(namer, jfr_follow(&method, JFR_TYPE));
	if (name->size)
		buffer_add_char(name, '.');
	start = name->size;
	jfr_add_text(namer->chunk, jfr_follow(&method, JFR_NAME), name);
	if (start && name->size == start)
		name->size--;
	return profile_frame(namer->sink->profile, name->size ? buffer_span(name) : UNKNOWN);
}

static uint32_t name_site(struct jfr_namer *namer, uint32_t method, uint64_t line)
{
	uint64_t key = line << 32 | method;
	uint32_t site;

	/* An unknown line is 0, or -1 in 32 bits. */
	if (!line || line > INT32_MAX)
		return method;
	if ((site = id_map_get(&namer->sites, key)) != NO_ID)
		return site;
	site = sink_frame(namer->sink,
	                  &(struct frame){ .function = profile_name(namer->sink->profile, method),
	                                   .line = (int64_t)line,
	                                   .has_bare_line = true });
	return id_map_add(&namer->sites, key, site);
}

static uint32_t name_frame(struct jfr_namer *namer, const struct jfr_record *frame)
{
	uint64_t key = frame->type->roles[JFR_METHOD] ? frame->values[JFR_METHOD] : 0;
	uint32_t method = id_map_get(&namer->methods, key);

	if (UNLIKELY(method == NO_ID))
		method = id_map_add(&namer->methods, key, name_method(namer, frame));
	return namer->sink->options->lines ? name_site(namer, method, jfr_number(frame, JFR_LINE))
	                                   : method;
}

/*
 * Takes frames for as long as their methods have been named, and returns how many. It serves the
 * usual layout, which is all varints with the method first, and most of the time goes here.
 */
static size_t add_known_frames(struct jfr_namer *namer, struct cursor *frames, size_t count,
                               size_t varints)
{
	const struct id_map methods = namer->methods;
	uint32_t *next = namer->frames.items + namer->frames.count;
	struct cursor cursor = *frames;
	size_t taken = 0;

	for (; taken < count; taken++) {
		frames->at = cursor.at;
		if ((next[taken] = id_map_get(&methods, cursor_varint(&cursor))) == NO_ID)
			break;
		cursor_skip_few_varints(&cursor, varints - 1);
	}
	namer->frames.count += taken;
	return taken;
}

static void add_frames(struct jfr_namer *namer, const struct jfr_field *frames, uint64_t offset)
{
	struct cursor cursor = jfr_cursor_at(namer->chunk, offset);
	size_t count = cursor_count(&cursor);
	bool is_usual = !namer->sink->options->lines && !frames->is_key && frames->type->varints &&
	                frames->type->roles[JFR_METHOD] &&
	                frames->type->roles[JFR_METHOD] == frames->type->fields;
	struct jfr_record frame;

	ARRAY_RESERVE(namer->frames, count);
	for (; count; count--) {
		if (is_usual &&
		    !(count -= add_known_frames(namer, &cursor, count, frames->type->varints)))
			break;
		if (frames->is_key)
			jfr_record_at(namer->chunk,
			              jfr_constant(frames->type, cursor_varint(&cursor)), &frame);
		else
			jfr_take_record(namer->chunk, &cursor, frames->type, &frame);
		ARRAY_PUSH(namer->frames, name_frame(namer, &frame));
	}
}

static struct jfr_stack read_stack(struct jfr_namer *namer, struct jfr_place trace)
{
	struct frames *frames = &namer->frames;
	const struct jfr_field *field;
	struct jfr_record record;
	bool is_truncated;

	frames->count = 0;
	jfr_record_at(namer->chunk, trace, &record);
	if ((field = record.type->roles[JFR_FRAMES]) && field->is_array)
		add_frames(namer, field, record.values[JFR_FRAMES]);
	if ((is_truncated = jfr_number(&record, JFR_TRUNCATED) != 0))
		ARRAY_PUSH(*frames, profile_frame(namer->sink->profile, SPAN(TRUNCATED_NAME)));
	frames_reverse(frames->items, frames->count);
	return (struct jfr_stack){ sink_stack(namer->sink, frames->items, frames->count),
		                   is_truncated };
}

struct jfr_stack jfr_stack_at(struct jfr_namer *namer, struct jfr_place trace)
{
	uint32_t index = id_map_add(&namer->traces, trace.offset, (uint32_t)namer->stacks.count);

	if (index == namer->stacks.count)
		ARRAY_PUSH(namer->stacks, read_stack(namer, trace));
	return namer->stacks.items[index];
}

void jfr_add_thread_name(const struct jfr_chunk *chunk, struct jfr_place thread, struct buffer *out)
{
	size_t start = out->size;
	struct jfr_record record;

	jfr_record_at(chunk, thread, &record);
	jfr_add_text(chunk, jfr_follow(&record, JFR_NAME), out);
	if (out->size == start && jfr_number(&record, JFR_VIRTUAL))
		buffer_add(out, SPAN("[virtual]"));
	if (out->size == start)
		jfr_add_text(chunk, jfr_follow(&record, JFR_OS_NAME), out);
	if (out->size == start)
		buffer_add(out, UNKNOWN);
}

uint32_t jfr_thread_at(struct jfr_namer *namer, struct jfr_place thread, uint64_t key)
{
	uint32_t id = id_map_get(&namer->threads, thread.offset);

	if (id != NO_ID)
		return id;
	namer->name.size = 0;
	jfr_add_thread_name(namer->chunk, thread, &namer->name);
	return id_map_add(&namer->threads, thread.offset,
	                  sink_thread(namer->sink, key, buffer_span(&namer->name)));
}

void jfr_namer_release(struct jfr_namer *namer)
{
	id_map_release(&namer->methods);
	id_map_release(&namer->sites);
	id_map_release(&namer->traces);
	id_map_release(&namer->threads);
	ARRAY_RELEASE(namer->stacks);
	ARRAY_RELEASE(namer->frames);
	buffer_release(&namer->name);
}
