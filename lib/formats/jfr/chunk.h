/*
 * One chunk, with an index of its events and constants. Constants are decoded only when they are
 * used, since most belong to events that are not wanted.
 */
#ifndef FORMATS_JFR_CHUNK_H
#define FORMATS_JFR_CHUNK_H

#include "base/weight.h"
#include "formats/jfr/feed.h"
#include "formats/jfr/metadata.h"

struct jfr_chunk {
	struct jfr_bytes stored;
	struct jfr_metadata metadata;
	const struct jfr_type *strings; /* may be NULL */
	bool is_async_profiler;
};

/* Where a value is. `type` is NULL for no value. */
struct jfr_place {
	const struct jfr_type *type;
	uint32_t offset;
};

/* A value's fields by role: the number or key of those that have one, else the offset. */
struct jfr_record {
	const struct jfr_type *type;
	uint64_t values[JFR_ROLES];
};

/* Reads the metadata of the stored chunk, in place of the last one's. */
MUST_CHECK bool jfr_chunk_describe(struct jfr_chunk *chunk, struct error *error);

/* Fills in the types' pools and events. Every constant and wanted event is checked on the way. */
MUST_CHECK bool jfr_chunk_index(struct jfr_chunk *chunk, struct error *error);

void jfr_chunk_release(struct jfr_chunk *chunk);

static inline struct cursor jfr_cursor_at(const struct jfr_chunk *chunk, uint64_t offset)
{
	struct span bytes = buffer_span(&chunk->stored.bytes);

	return (struct cursor){ bytes.data + offset, span_end(bytes), NULL };
}

/* Takes a value of `type` from a cursor into the chunk. */
void jfr_take_record(const struct jfr_chunk *chunk, struct cursor *cursor,
                     const struct jfr_type *type, struct jfr_record *record);

/* The value at `place`. With no value, it has no fields. */
void jfr_record_at(const struct jfr_chunk *chunk, struct jfr_place place,
                   struct jfr_record *record);

/* The event at `index` among those of a wanted type. */
static inline void jfr_event_at(const struct jfr_chunk *chunk, const struct jfr_type *type,
                                size_t index, struct jfr_record *record)
{
	jfr_record_at(chunk, (struct jfr_place){ type, type->events.items[index] }, record);
}

/* 0 if the chunk's clock has no frequency. */
static inline weight jfr_nanoseconds(const struct jfr_chunk *chunk, weight ticks)
{
	uint64_t frequency = chunk->stored.ticks_per_second;

	return frequency == 1000000000 ? ticks : frequency ? ticks * 1000000000 / frequency : 0;
}

/* The constant with this key. `type` may be NULL. */
static inline struct jfr_place jfr_constant(const struct jfr_type *type, uint64_t key)
{
	uint32_t offset = type ? id_map_get(&type->pool, key) : NO_ID;

	return (struct jfr_place){ offset == NO_ID ? NULL : type, offset };
}

/* Where the value of a field is, in its record or in a pool. A number or an array gives none. */
struct jfr_place jfr_follow(const struct jfr_record *record, enum jfr_role role);

/* The number in a field. One that is missing, negative or no number gives 0. */
uint64_t jfr_number(const struct jfr_record *record, enum jfr_role role);

/* Appends the string at `place`, or the one that a symbol there holds. */
void jfr_add_text(const struct jfr_chunk *chunk, struct jfr_place place, struct buffer *out);

/* True if that is `text`. `room` is overwritten. */
bool jfr_has_text(const struct jfr_chunk *chunk, struct jfr_place place, struct span text,
                  struct buffer *room);

#endif
