#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#define U64_DIGITS 20

const char *buffer_string(struct buffer *buffer)
{
	*buffer_reserve(buffer, 1) = '\0';
	return buffer->data;
}

void buffer_add_u64(struct buffer *buffer, uint64_t value)
{
	size_t count = 1;
	char *digits = buffer_reserve(buffer, U64_DIGITS);

	for (uint64_t power = 10; value >= power && count < U64_DIGITS; power *= 10)
		count++;
	buffer->size += count;
	for (; count; value /= 10)
		digits[--count] = (char)('0' + value % 10);
}

void buffer_add_i64(struct buffer *buffer, int64_t value)
{
	if (value < 0)
		buffer_add_char(buffer, '-');
	buffer_add_u64(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	for (size_t room = 128;;) {
		va_list arguments;
		int size;

		va_start(arguments, format);
		size = vsnprintf(buffer_reserve(buffer, room), room, format, arguments);
		va_end(arguments);
		if (size < 0)
			memory_exhausted();
		if ((size_t)size < room) {
			buffer->size += (size_t)size;
			return;
		}
		room = (size_t)size + 1;
	}
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}
