/* Eight bytes at a time in one integer, the first byte lowest, on any processor. */
#ifndef BASE_WORD_H
#define BASE_WORD_H

#include "base/span.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

/* The number that eight decimal digits stand for. */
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

/* The same for the hex digits before `end`, up to 15 of them. The 16 bytes before it are read. */
static ALWAYS_INLINE size_t hex_digits_before(const char *end)
{
#ifdef __SSE2__
	/* Each sum moves a range to the bottom of the signed bytes, where one comparison finds it.
	 */
	__m128i bytes = _mm_loadu_si128((const void *)(end - 16));
	__m128i digits = _mm_add_epi8(bytes, _mm_set1_epi8(0x80 - '0'));
	__m128i letters =
		_mm_add_epi8(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), _mm_set1_epi8(0x80 - 'a'));
	__m128i others = _mm_and_si128(_mm_cmpgt_epi8(digits, _mm_set1_epi8(INT8_MIN + 9)),
	                               _mm_cmpgt_epi8(letters, _mm_set1_epi8(INT8_MIN + 5)));

	return (size_t)__builtin_clz((unsigned)_mm_movemask_epi8(others) | 1) - 16;
#else
	return span_trailing_digits((struct span){ end - 15, 15 }, true);
#endif
}

#endif
