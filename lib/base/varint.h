/* Unsigned integers in seven bits a byte, lowest first, as protobuf and Pyroscope write them. */
#ifndef BASE_VARINT_H
#define BASE_VARINT_H

#include "base/buffer.h"

/* Takes one from the start of `bytes`. Returns false if it is cut short or needs more than 64 bits.
 */
static inline bool varint_take(struct span *bytes, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < MIN(bytes->size, 10); i++) {
		uint8_t byte = (uint8_t)bytes->data[i];

		*value |= (uint64_t)(byte & 0x7f) << 7 * i;
		if (byte < 0x80) {
			*bytes = span_after(*bytes, i + 1);
			return i < 9 || byte < 2;
		}
	}
	return false;
}

static inline void buffer_add_varint(struct buffer *buffer, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buffer_add_char(buffer, (char)(value | 0x80));
	buffer_add_char(buffer, (char)value);
}

#endif
