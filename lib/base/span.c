#include "base/span.h"

#include "base/word.h"

const char *span_find(struct span s, struct span needle)
{
	return memmem(s.data, s.size, needle.data, needle.size);
}

const char *span_find_last(struct span s, char byte)
{
#ifdef __GLIBC__
	return memrchr(s.data, byte, s.size);
#else
	while (s.size)
		if (s.data[--s.size] == byte)
			return span_end(s);
	return NULL;
#endif
}

struct span span_take_until(struct span *s, char separator)
{
	const char *found = memchr(s->data, separator, s->size);
	struct span taken = found ? span_between(s->data, found) : *s;

	*s = span_after(*s, taken.size + 1);
	return taken;
}

struct span span_take_line(struct span *s)
{
	struct span line = span_take_until(s, '\n');

	while (span_last(line) == '\r')
		line.size--;
	return line;
}

struct span span_take_last_line(struct span *s)
{
	const char *newline = s->size ? span_find_last(span_head(*s, s->size - 1), '\n') : NULL;
	struct span last = span_between(newline ? newline + 1 : s->data, span_end(*s));

	s->size -= last.size;
	return span_take_line(&last);
}

struct span span_take_word(struct span *s)
{
	struct span rest = span_trim_start(*s);
	size_t size = 0;

	while (size < rest.size && !is_blank(rest.data[size]))
		size++;
	*s = span_after(rest, size);
	return span_head(rest, size);
}

bool span_to_u64(struct span s, uint64_t *value)
{
	uint64_t result = 0;

	/* Stackprof's JSON is mostly ids of 9 to 16 digits: two words, which overlap. */
	if (s.size > WORD_SIZE && s.size <= 2 * (size_t)WORD_SIZE) {
		uint64_t high = word_load(s.data), low = word_load(span_end(s) - WORD_SIZE);

		*value = word_to_number(high << 8 * (2 * (size_t)WORD_SIZE - s.size)) * 100000000 +
		         word_to_number(low);
		return (word_in_range(high, '0', '9') & word_in_range(low, '0', '9')) ==
		       EVERY_BYTE(0x80U);
	}
	for (size_t at = 0; at < s.size; at++)
		if (!is_digit(s.data[at]) || __builtin_mul_overflow(result, 10U, &result) ||
		    __builtin_add_overflow(result, (unsigned)(s.data[at] - '0'), &result))
			return false;
	*value = result;
	return s.size > 0;
}
