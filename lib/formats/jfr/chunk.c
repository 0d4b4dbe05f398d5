/* After its header a chunk is all events: a size, which counts itself, a type id and the fields. */
#include "formats/jfr/chunk.h"

#include <inttypes.h>

enum { METADATA_ID, CHECKPOINT_ID };

static uint32_t offset_of(const struct jfr_chunk *chunk, const struct cursor *cursor)
{
	return (uint32_t)(cursor->at - chunk->stored.bytes.data);
}

/* Sets `*event` to the fields of the event at `offset`, and returns its type id. */
static uint64_t open_event(const struct jfr_chunk *chunk, uint64_t offset, struct cursor *event)
{
	const char *start = chunk->stored.bytes.data + offset;
	uint64_t size;

	*event = jfr_cursor_at(chunk, offset);
	size = cursor_varint(event);
	if (size <= (uint64_t)(event->at - start) || size > (uint64_t)(event->end - start))
		cursor_fail(event, "an event's size is too small, or overruns its chunk");
	else
		event->end = start + size;
	return cursor_varint(event);
}

static bool check(const struct jfr_chunk *chunk, uint64_t offset, const struct cursor *event,
                  struct error *error)
{
	return !event->fault || FAIL(error, "at byte %" PRIu64 ": %s" JFR_DAMAGED,
	                             chunk->stored.start + offset, event->fault);
}

bool jfr_chunk_describe(struct jfr_chunk *chunk, struct error *error)
{
	struct cursor event;

	if (open_event(chunk, chunk->stored.metadata_offset, &event) != METADATA_ID)
		cursor_fail(&event, "the metadata is not where the header says");
	jfr_metadata_read(&chunk->metadata, &event);
	chunk->strings = jfr_type_named(&chunk->metadata, "java.lang.String");
	return check(chunk, chunk->stored.metadata_offset, &event, error);
}

/*
 * A checkpoint has a start, a duration, a link to the one before and a kind, and then pools: each a
 * type id, a count, and that many keys and values. A key may recur, and its first value holds.
 */
static void index_checkpoint(struct jfr_chunk *chunk, struct cursor *event)
{
	uint32_t offset = offset_of(chunk, event);

	cursor_skip_varints(event, 2);
	if (-cursor_varint(event) > offset)
		cursor_fail(event, "a checkpoint's link does not lead back to an earlier one");
	cursor_byte(event);
	for (size_t pools = cursor_count(event); pools && !event->fault; pools--) {
		struct jfr_type *type = jfr_type_with_id(&chunk->metadata, cursor_varint(event));
		size_t count = cursor_count(event);

		if (count && !type)
			cursor_fail(event, "a pool of constants has an unknown type id");
		for (; type && count && !event->fault; count--) {
			uint64_t key = cursor_varint(event);

			id_map_add(&type->pool, key, offset_of(chunk, event));
			jfr_skip_values(event, type, 1);
		}
	}
}

static void index_event(struct jfr_chunk *chunk, struct jfr_type *type, struct cursor *event)
{
	type->event_count++;
	if (!type->is_wanted)
		return;
	ARRAY_PUSH(type->events, offset_of(chunk, event));
	jfr_skip_values(event, type, 1);
}

/* Only async-profiler has the frame type Kernel. */
static bool has_kernel_frames(const struct jfr_chunk *chunk)
{
	const struct jfr_type *kinds = jfr_type_named(&chunk->metadata, "jdk.types.FrameType");
	struct buffer room = { 0 };
	bool found = false;

	for (size_t i = 0; kinds && i < kinds->pool.capacity; i++) {
		struct jfr_place kind = { kinds, kinds->pool.slots[i].value };

		found |= kind.offset != NO_ID && jfr_has_text(chunk, kind, SPAN("Kernel"), &room);
	}
	buffer_release(&room);
	return found;
}

bool jfr_chunk_index(struct jfr_chunk *chunk, struct error *error)
{
	for (size_t offset = JFR_HEADER_SIZE; offset < chunk->stored.bytes.size;) {
		struct cursor event;
		uint64_t id = open_event(chunk, offset, &event);
		struct jfr_type *type;

		if (id == CHECKPOINT_ID)
			index_checkpoint(chunk, &event);
		else if (id != METADATA_ID && (type = jfr_type_with_id(&chunk->metadata, id)))
			index_event(chunk, type, &event);
		if (!check(chunk, offset, &event, error))
			return false;
		offset = (size_t)(event.end - chunk->stored.bytes.data);
	}
	chunk->is_async_profiler = has_kernel_frames(chunk);
	return true;
}

void jfr_chunk_release(struct jfr_chunk *chunk)
{
	jfr_metadata_release(&chunk->metadata);
	buffer_release(&chunk->stored.bytes);
}

static bool is_number(const struct jfr_field *field)
{
	return !field->is_array &&
	       (field->stored->layout == JFR_VARINT || field->stored->width == 1);
}

void jfr_take_record(const struct jfr_chunk *chunk, struct cursor *cursor,
                     const struct jfr_type *type, struct jfr_record *record)
{
	record->type = type;
	for (size_t i = 0; type->layout == JFR_FIELDS && i < type->field_count; i++) {
		const struct jfr_field *field = &type->fields[i];
		uint64_t *value = &record->values[field->role];

		if (is_number(field)) {
			*value = field->stored->width ? cursor_byte(cursor) : cursor_varint(cursor);
		} else {
			*value = offset_of(chunk, cursor);
			jfr_skip_values(cursor, field->stored,
			                field->is_array ? cursor_count(cursor) : 1);
		}
	}
}

void jfr_record_at(const struct jfr_chunk *chunk, struct jfr_place place, struct jfr_record *record)
{
	static const struct jfr_type nothing;
	struct cursor cursor = jfr_cursor_at(chunk, place.type ? place.offset : 0);

	jfr_take_record(chunk, &cursor, place.type ? place.type : &nothing, record);
}

struct jfr_place jfr_follow(const struct jfr_record *record, enum jfr_role role)
{
	const struct jfr_field *field = record->type->roles[role];

	if (field && field->is_key && !field->is_array)
		return jfr_constant(field->type, record->values[role]);
	if (!field || field->is_array || is_number(field))
		return (struct jfr_place){ NULL, NO_ID };
	return (struct jfr_place){ field->type, (uint32_t)record->values[role] };
}

uint64_t jfr_number(const struct jfr_record *record, enum jfr_role role)
{
	const struct jfr_field *field = record->type->roles[role];

	return field && is_number(field) && record->values[role] <= INT64_MAX ? record->values[role]
	                                                                      : 0;
}

void jfr_add_text(const struct jfr_chunk *chunk, struct jfr_place place, struct buffer *out)
{
	struct jfr_record symbol = { 0 };
	uint64_t key;

	if (place.type && place.type->roles[JFR_TEXT]) {
		jfr_record_at(chunk, place, &symbol);
		place = jfr_follow(&symbol, JFR_TEXT);
	}
	/* A string may be a key into the pool of strings, but one in that pool may not. */
	for (int tries = 0; tries < 2 && place.type && place.type->layout == JFR_STRING; tries++) {
		struct cursor cursor = jfr_cursor_at(chunk, place.offset);

		if (cursor_string(&cursor, out, &key))
			return;
		place = jfr_constant(chunk->strings, key);
	}
}

bool jfr_has_text(const struct jfr_chunk *chunk, struct jfr_place place, struct span text,
                  struct buffer *room)
{
	room->size = 0;
	jfr_add_text(chunk, place, room);
	return span_equal(buffer_span(room), text);
}
