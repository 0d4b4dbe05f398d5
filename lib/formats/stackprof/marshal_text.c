#include "formats/stackprof/marshal_text.h"

/* Decimal takes quadratic time, so a longer number becomes a string of hex digits. */
#define LONGEST_DECIMAL 256

enum json_token marshal_spell_bignum(struct buffer *out, bool negative, struct span digits)
{
	uint8_t decimal[3 * LONGEST_DECIMAL] = { 0 }; /* lowest first */
	size_t count = 1;

	if (negative)
		buffer_add_char(out, '-');
	if (digits.size > LONGEST_DECIMAL) {
		buffer_add(out, SPAN("0x"));
		while (digits.size)
			buffer_printf(out, "%02x", (uint8_t)digits.data[--digits.size]);
		return JSON_TEXT;
	}
	while (digits.size) {
		unsigned carry = (uint8_t)digits.data[--digits.size];

		for (size_t i = 0; i < count || carry; i++, carry /= 10) {
			carry += 256U * decimal[i];
			decimal[i] = (uint8_t)(carry % 10);
			count = MAX(count, i + 1);
		}
	}
	while (count)
		buffer_add_char(out, (char)('0' + decimal[--count]));
	return JSON_LITERAL;
}

static bool take_digits(struct span *text)
{
	size_t count = span_leading(*text, is_digit);

	*text = span_after(*text, count);
	return count > 0;
}

static bool is_json_number(struct span text)
{
	span_skip(&text, SPAN("-"));
	if (!span_skip(&text, SPAN("0")) && !take_digits(&text))
		return false;
	if (span_skip(&text, SPAN(".")) && !take_digits(&text))
		return false;
	if (!span_skip(&text, SPAN("e+")) && !span_skip(&text, SPAN("e-")) &&
	    !span_skip(&text, SPAN("e")))
		return !text.size;
	return span_all(text, is_digit);
}

enum json_token marshal_spell_float(struct buffer *out, struct span stored)
{
	/* Old Rubies put more bits after a NUL. */
	struct span text = span_take_until(&stored, '\0');

	buffer_add(out, text);
	if (!is_json_number(text))
		return JSON_TEXT;
	if (!span_has(text, '.') && !span_has(text, 'e'))
		buffer_add(out, SPAN(".0"));
	return JSON_LITERAL;
}

enum json_token marshal_spell_dumped(struct buffer *out, struct span class, struct span stored)
{
	uint32_t day, time;

	if (!span_equal(class, SPAN("Time")) || stored.size != 8) {
		buffer_add(out, stored);
		return JSON_TEXT;
	}
	day = (uint32_t)little_endian(span_head(stored, 4));
	time = (uint32_t)little_endian(span_after(stored, 4));
	buffer_printf(out, "%u-%02u-%02u %02u:%02u:%02u UTC", 1900 + (day >> 14 & 0xffff),
	              1 + (day >> 10 & 15), day >> 5 & 31, day & 31, time >> 26, time >> 20 & 63);
	return JSON_TEXT;
}
