/* Borrowed bytes: a pointer and a length. Nothing here depends on the locale. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

struct span {
	const char *data; /* never NULL */
	size_t size;
};

/* A growing array of them, for the macros of base/memory.h. */
struct spans {
	struct span *items;
	size_t count, capacity;
};

#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })
#define UTF8_BOM SPAN("\xef\xbb\xbf")

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_not_blank(char c)
{
	return !is_blank(c);
}

static inline bool is_space(char c)
{
	return is_blank(c) || c == '\n' || c == '\r';
}

static inline bool is_nul(char c)
{
	return c == '\0';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_hex(char c)
{
	return (0x7e0000007e03ffULL >> ((c - '0') & 63) & (uint64_t)((uint8_t)(c - '0') < 64)) != 0;
}

static inline struct span span_of(const char *string)
{
	return (struct span){ string, strlen(string) };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span s)
{
	return s.data + s.size;
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct span span_head(struct span s, size_t size)
{
	return (struct span){ s.data, MIN(size, s.size) };
}

/* What follows the first `size` bytes, if anything does. */
static inline struct span span_after(struct span s, size_t size)
{
	size = MIN(size, s.size);
	return (struct span){ s.data + size, s.size - size };
}

/* The last byte, or NUL if there is none. */
static inline char span_last(struct span s)
{
	return (char)(s.size ? s.data[s.size - 1] : '\0');
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Byte order; a prefix comes first. */
static inline int span_compare(struct span a, struct span b)
{
	int order = memcmp(a.data, b.data, MIN(a.size, b.size));

	return order ? order : COMPARE(a.size, b.size);
}

static inline bool span_starts(struct span s, struct span prefix)
{
	return s.size >= prefix.size && memcmp(s.data, prefix.data, prefix.size) == 0;
}

static inline bool span_ends(struct span s, struct span suffix)
{
	return s.size >= suffix.size &&
	       memcmp(span_end(s) - suffix.size, suffix.data, suffix.size) == 0;
}

/* Removes `prefix` from `s` and returns true, if it is there. */
static inline bool span_skip(struct span *s, struct span prefix)
{
	if (!span_starts(*s, prefix))
		return false;
	*s = span_after(*s, prefix.size);
	return true;
}

/* Removes `suffix` from `s` and returns true, if it is there. */
static inline bool span_chop(struct span *s, struct span suffix)
{
	if (!span_ends(*s, suffix))
		return false;
	s->size -= suffix.size;
	return true;
}

/* How many bytes at the start of `s` pass `test`. */
static inline size_t span_leading(struct span s, bool (*test)(char))
{
	size_t count = 0;

	while (count < s.size && test(s.data[count]))
		count++;
	return count;
}

/* How many bytes at the end of `s` pass `test`. */
static inline size_t span_trailing(struct span s, bool (*test)(char))
{
	size_t count = 0;

	while (count < s.size && test(s.data[s.size - 1 - count]))
		count++;
	return count;
}

/* True if `s` has bytes and all of them pass `test`. */
static inline bool span_all(struct span s, bool (*test)(char))
{
	return s.size && span_leading(s, test) == s.size;
}

static inline struct span span_trim_start(struct span s)
{
	return span_after(s, span_leading(s, is_blank));
}

static inline struct span span_trim_end(struct span s)
{
	return (struct span){ s.data, s.size - span_trailing(s, is_blank) };
}

static inline struct span span_trim(struct span s)
{
	return span_trim_end(span_trim_start(s));
}

/* What follows the last blank: all of `s` if it has none, and nothing if it ends in one. */
static inline struct span span_last_word(struct span s)
{
	return span_after(s, s.size - span_trailing(s, is_not_blank));
}

static inline bool span_has(struct span s, char byte)
{
	return memchr(s.data, byte, s.size) != NULL;
}

/* The first `needle` in `s`, or NULL. */
const char *span_find(struct span s, struct span needle);

/* The last `byte` in `s`, or NULL. */
const char *span_find_last(struct span s, char byte);

/* Takes and returns the bytes before the first `separator` (all, if none), and skips it. */
struct span span_take_until(struct span *s, char separator);

/* Takes and returns the next line, without its LF or CRLF. */
struct span span_take_line(struct span *s);

/* Takes and returns the last line of `s`, which must be empty or end in LF. */
struct span span_take_last_line(struct span *s);

/* Skips blanks, then takes and returns the bytes before the next blank. */
struct span span_take_word(struct span *s);

/* Reads a whole span of decimal digits. Returns false if it is anything else, or too large. */
MUST_CHECK bool span_to_u64(struct span s, uint64_t *value);

#endif
