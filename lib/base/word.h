/* Eight bytes at a time in one integer, the first byte lowest, on any processor. */
#ifndef BASE_WORD_H
#define BASE_WORD_H

#include "base/span.h"

#define WORD_SIZE 8
#define EVERY_BYTE(byte) (0x0101010101010101U * (byte))

static inline uint64_t word_load(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap64(word);
#endif
	return word;
}

/* The top bit of each byte that is from `low` to `high`, which are ASCII. */
static inline uint64_t word_in_range(uint64_t word, uint8_t low, uint8_t high)
{
	uint64_t ascii = word & EVERY_BYTE(0x7fU);

	return (ascii + EVERY_BYTE(0x80U - low)) & ~(ascii + EVERY_BYTE(0x7fU - high)) & ~word &
	       EVERY_BYTE(0x80U);
}

/* The number that eight decimal digits spell. */
static inline uint64_t word_to_number(uint64_t digits)
{
	digits = (digits & EVERY_BYTE(0x0fU)) * (10 * 0x100 + 1) >> 8;
	digits = (digits & 0x00ff00ff00ff00ffU) * (100 * 0x10000 + 1) >> 16;
	return (digits & 0x0000ffff0000ffffU) * (10000 * 0x100000000U + 1) >> 32;
}

/* span_trailing() for decimal or hex digits, with no branch on how many there are. */
static ALWAYS_INLINE size_t span_trailing_digits(struct span text, bool hex)
{
	if (text.size >= WORD_SIZE) {
		uint64_t word = word_load(span_end(text) - WORD_SIZE);
		uint64_t letters = hex ? word_in_range(word | EVERY_BYTE(0x20U), 'a', 'f') : 0;
		uint64_t others = ~(word_in_range(word, '0', '9') | letters) & EVERY_BYTE(0x80U);

		/* Counting from the low end is much faster on AMD's processors. */
		if (others)
			return (size_t)__builtin_ctzll(__builtin_bswap64(others)) / 8;
	}
	return span_trailing(text, hex ? is_hex : is_digit);
}

#endif
