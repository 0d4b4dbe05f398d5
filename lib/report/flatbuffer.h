/*
 * Writes a FlatBuffer from front to back. A reference always points forward, so each object is
 * written after the one that refers to it, and is given the `link`: the place of that reference.
 */
#ifndef REPORT_FLATBUFFER_H
#define REPORT_FLATBUFFER_H

#include "base/buffer.h"

/* Values for the fields of a table, other than numbers. */
#define FLAT_ABSENT INT64_MIN
#define FLAT_LINK 0 /* is filled in when its object is written */

/* Appends the low `size` bytes of `value`, least significant first. */
static inline void buffer_add_little_endian(struct buffer *out, int64_t value, size_t size)
{
	char *bytes = buffer_reserve(out, size);

	for (size_t i = 0; i < size; i++)
		bytes[i] = (char)((uint64_t)value >> 8 * i);
	out->size += size;
}

/* Empties the buffer, and returns the link for its root table. */
size_t flat_start(struct buffer *out);

/* Writes a table whose fields are in the order of its schema, and returns its place. */
size_t flat_table(struct buffer *out, size_t link, const int64_t *fields, size_t count);

#define FLAT_TABLE(out, link, ...)                                                                 \
	flat_table(out, link, (const int64_t[]){ __VA_ARGS__ },                                    \
	           LENGTH(((const int64_t[]){ __VA_ARGS__ })))

/* The link in a field of a table. */
static inline size_t flat_field(size_t table, size_t field)
{
	return table + 4 + 8 * field;
}

/* Writes a vector of `count` tables, which are to follow, and returns its place. */
size_t flat_vector(struct buffer *out, size_t link, size_t count);

/* The link in an item of such a vector. */
static inline size_t flat_item(size_t vector, size_t item)
{
	return vector + 4 + 4 * item;
}

/* Writes a vector of structs of `size` bytes each, which `items` holds as they are to be stored. */
void flat_structs(struct buffer *out, size_t link, struct span items, size_t size);

void flat_string(struct buffer *out, size_t link, struct span text);

#endif
