/* A growing run of bytes. All zeros is an empty buffer. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/memory.h"
#include "base/span.h"

struct buffer {
	char *data;
	size_t size, capacity;
};

/* Makes room for `extra` more bytes and returns where they go; the size does not change. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (UNLIKELY(buffer->capacity - buffer->size < extra || !buffer->data))
		buffer->data = memory_grow(buffer->data, buffer->size, &buffer->capacity,
		                           buffer->size + extra, 1);
	return buffer->data + buffer->size;
}

static inline void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t size)
{
	if (size)
		memcpy(buffer_reserve(buffer, size), bytes, size);
	buffer->size += size;
}

static inline void buffer_add(struct buffer *buffer, struct span bytes)
{
	buffer_add_bytes(buffer, bytes.data, bytes.size);
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
	*buffer_reserve(buffer, 1) = c;
	buffer->size++;
}

/* Replaces the contents with `bytes`, which must not be part of them. */
static inline void buffer_set(struct buffer *buffer, struct span bytes)
{
	buffer->size = 0;
	buffer_add(buffer, bytes);
}

/* The contents, valid until the buffer next changes. */
static inline struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){ buffer->data ? buffer->data : "", buffer->size };
}

/* The contents with a NUL after them, valid until the buffer next changes. */
const char *buffer_string(struct buffer *buffer);

void buffer_add_u64(struct buffer *buffer, uint64_t value);
void buffer_add_i64(struct buffer *buffer, int64_t value);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_release(struct buffer *buffer);

#endif
