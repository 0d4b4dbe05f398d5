/*
 * Takes JFR's numbers and strings from memory. After a fault a cursor stays at its end and gives
 * zeros, so a caller may take many things and check once.
 */
#ifndef FORMATS_JFR_CURSOR_H
#define FORMATS_JFR_CURSOR_H

#include "base/buffer.h"
#include "base/word.h"

/* This many bytes after a cursor's end must be readable. */
#define CURSOR_SLACK 16

struct cursor {
	const char *at, *end;
	const char *fault; /* the first thing that was wrong, or NULL */
};

static inline void cursor_fail(struct cursor *cursor, const char *fault)
{
	cursor->at = cursor->end;
	if (!cursor->fault)
		cursor->fault = fault;
}

/* Returns false if there are not that many bytes. */
static ALWAYS_INLINE bool cursor_skip(struct cursor *cursor, uint64_t size)
{
	if (UNLIKELY(size > (uint64_t)(cursor->end - cursor->at))) {
		cursor_fail(cursor, "a value or length overruns its event");
		return false;
	}
	cursor->at += size;
	return true;
}

static inline uint8_t cursor_byte(struct cursor *cursor)
{
	return cursor_skip(cursor, 1) ? (uint8_t)cursor->at[-1] : 0;
}

/* The top bit of each byte that lacks it, and so ends a varint. */
static inline uint64_t varint_ends(uint64_t word)
{
	return ~word & EVERY_BYTE(0x80U);
}

static inline size_t first_varint_size(uint64_t ends)
{
	return ends ? (size_t)__builtin_ctzll(ends) / 8 + 1 : WORD_SIZE + 1;
}

/* A varint has seven bits a byte, lowest first, except that a ninth byte gives all eight. */
static ALWAYS_INLINE uint64_t cursor_varint(struct cursor *cursor)
{
	uint64_t word = word_load(cursor->at), ends = varint_ends(word);

	/* Lengths vary too much for a branch on each byte, so the bits are packed all at once. */
	word &= ends ^ (ends - 1);
	word = (word & 0x007f007f007f007fU) | (word & 0x7f007f007f007f00U) >> 1;
	word = (word & 0x00003fff00003fffU) | (word & 0x3fff00003fff0000U) >> 2;
	word = (word & 0x000000000fffffffU) | (word & 0x0fffffff00000000U) >> 4;
	if (UNLIKELY(!ends))
		word |= (uint64_t)(uint8_t)cursor->at[WORD_SIZE] << 56;
	return cursor_skip(cursor, first_varint_size(ends)) ? word : 0;
}

/* A count of things that follow. Each takes at least a byte, which bounds it. */
static inline size_t cursor_count(struct cursor *cursor)
{
	uint64_t count = cursor_varint(cursor);

	if (count <= (uint64_t)(cursor->end - cursor->at))
		return (size_t)count;
	cursor_fail(cursor, "a count overruns its event");
	return 0;
}

void cursor_skip_varints(struct cursor *cursor, uint64_t count);

/* The same, but faster for those that fit in a word or two. */
static ALWAYS_INLINE void cursor_skip_few_varints(struct cursor *cursor, uint64_t count)
{
	while (count) {
		uint64_t ends = varint_ends(word_load(cursor->at));

		for (count--; count && ends & (ends - 1); count--)
			ends &= ends - 1;
		cursor_skip(cursor, first_varint_size(ends));
	}
}

/*
 * Takes a string and appends it to `out` as UTF-8, unless that is NULL. If it is only a key into
 * the pool of strings, sets `*key` instead and returns false.
 */
bool cursor_string(struct cursor *cursor, struct buffer *out, uint64_t *key);

#endif
