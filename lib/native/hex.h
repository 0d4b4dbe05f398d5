/* Addresses in lists of symbols. */
#ifndef NATIVE_HEX_H
#define NATIVE_HEX_H

#include "base/span.h"

/* Takes a 64-bit number in hex, with or without 0x. Returns false unless a blank follows one. */
MUST_CHECK static inline bool take_hex(struct span *text, uint64_t *value)
{
	size_t digits = 0;

	*text = span_trim_start(*text);
	span_skip(text, SPAN("0x"));
	*value = 0;
	for (char c; digits < text->size && is_hex(c = text->data[digits]); digits++)
		*value = *value << 4 | (uint64_t)((c & 15) + 9 * (c >> 6));
	*text = span_after(*text, digits);
	return digits && digits <= 16 && text->size && is_blank(text->data[0]);
}

#endif
