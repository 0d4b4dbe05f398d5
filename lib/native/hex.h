/* Addresses in lists of symbols. */
#ifndef NATIVE_HEX_H
#define NATIVE_HEX_H

#include "base/span.h"

/* Takes the next word. Returns false unless it is a 64-bit number in hex, with or without 0x. */
MUST_CHECK static inline bool take_hex(struct span *text, uint64_t *value)
{
	struct span word = span_take_word(text);
	bool ok;

	span_skip(&word, SPAN("0x"));
	ok = word.size && word.size <= 16;
	*value = 0;
	for (size_t i = 0; i < word.size; i++) {
		ok &= is_hex(word.data[i]);
		*value =
			*value << 4 | (uint64_t)((word.data[i] & 15) + 9 * (word.data[i] >> 6 & 1));
	}
	return ok;
}

#endif
