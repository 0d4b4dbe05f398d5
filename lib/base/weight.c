#include "base/weight.h"

#include <assert.h>

#define PLACES 9
#define RATIO_PLACES 37 /* a power of ten that stays under the ceiling */
#define SAFE_DIGITS 18  /* fit an int64 whatever they are */

__extension__ typedef unsigned __int128 magnitude;

static bool take_sign(struct span *text)
{
	return !span_skip(text, SPAN("+")) && span_skip(text, SPAN("-"));
}

static struct span take_digits(struct span *text)
{
	struct span digits = span_head(*text, span_leading(*text, is_digit));

	*text = span_after(*text, digits.size);
	return digits;
}

static bool parse_exponent(struct span text, int64_t *exponent)
{
	bool negative;
	uint64_t size;

	*exponent = 0;
	if (!text.size)
		return true;
	if (!span_skip(&text, SPAN("e")) && !span_skip(&text, SPAN("E")))
		return false;
	negative = take_sign(&text);
	if (!span_all(text, is_digit))
		return false;
	if (!span_to_u64(text, &size) || size > INT32_MAX)
		size = INT32_MAX;
	*exponent = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/* The digit at `position` of the whole and the fraction taken as one run; 0 outside it. */
static int digit_at(struct span whole, struct span fraction, int64_t position)
{
	size_t at = (size_t)position;

	if (position < 0 || at >= whole.size + fraction.size)
		return 0;
	return (at < whole.size ? whole.data[at] : fraction.data[at - whole.size]) - '0';
}

static bool parse_decimal(struct span text, int places, weight *value)
{
	bool negative = take_sign(&text);
	struct span whole = take_digits(&text);
	struct span fraction = span_skip(&text, SPAN(".")) ? take_digits(&text) : SPAN("");
	int64_t digits = (int64_t)(whole.size + fraction.size), exponent, kept;
	weight result = 0;

	if (!digits || !parse_exponent(text, &exponent))
		return false;
	kept = (int64_t)whole.size + exponent + places;
	for (int64_t i = 0; i < kept && (result || i < digits) && result < WEIGHT_CEILING; i++)
		result = result > WEIGHT_CEILING / 10 ? WEIGHT_CEILING
		                                      : result * 10 + digit_at(whole, fraction, i);
	result += digit_at(whole, fraction, kept) >= 5;
	*value = negative ? -result : result;
	return true;
}

bool weight_parse(struct span text, weight *value)
{
	int64_t whole = 0;

	if (!text.size || text.size > SAFE_DIGITS)
		return parse_decimal(text, PLACES, value);
	for (size_t i = 0; i < text.size; i++) {
		if (!is_digit(text.data[i]))
			return parse_decimal(text, PLACES, value);
		whole = whole * 10 + (text.data[i] - '0');
	}
	*value = WEIGHT(whole);
	return true;
}

bool ratio_parse(struct span text, struct ratio *ratio)
{
	int places = RATIO_PLACES;

	while (parse_decimal(text, places, &ratio->numerator)) {
		if (places && weight_abs(ratio->numerator) >= WEIGHT_CEILING) {
			places--;
			continue;
		}
		for (; places && ratio->numerator % 10 == 0; places--)
			ratio->numerator /= 10;
		for (ratio->denominator = 1; places; places--)
			ratio->denominator *= 10;
		return true;
	}
	return false;
}

/* Appends exactly `count` digits. */
static void add_digits(struct buffer *buffer, uint64_t value, size_t count)
{
	char *digits = buffer_reserve(buffer, count);

	buffer->size += count;
	for (; count; value /= 10)
		digits[--count] = (char)('0' + value % 10);
}

void buffer_add_weight(struct buffer *buffer, weight value)
{
	const uint64_t split = (uint64_t)WEIGHT_ONE * WEIGHT_ONE;
	magnitude size = (magnitude)weight_abs(value);
	/* Dividing 128 bits is a slow library call, which few weights need. */
	magnitude whole = size >> 64 ? size / WEIGHT_ONE : (uint64_t)size / WEIGHT_ONE;
	uint64_t fraction = (uint64_t)(size - whole * WEIGHT_ONE);

	if (value < 0)
		buffer_add_char(buffer, '-');
	if (whole >> 64) {
		buffer_add_u64(buffer, (uint64_t)(whole / split));
		add_digits(buffer, (uint64_t)(whole % split), SAFE_DIGITS);
	} else {
		buffer_add_u64(buffer, (uint64_t)whole);
	}
	if (fraction) {
		buffer_add_char(buffer, '.');
		add_digits(buffer, fraction, PLACES);
		while (buffer->data[buffer->size - 1] == '0')
			buffer->size--;
	}
}

void buffer_add_grouped(struct buffer *buffer, weight value)
{
	size_t first = buffer->size + (value < 0);

	buffer_add_weight(buffer, value);
	for (size_t digits = span_leading(span_after(buffer_span(buffer), first), is_digit);
	     digits > 3;) {
		char *comma;

		digits -= 3;
		buffer_reserve(buffer, 1);
		comma = buffer->data + first + digits;
		memmove(comma + 1, comma, buffer->size++ - first - digits);
		*comma = ',';
	}
}

/* a * b / c a bit of b at a time, for products that need more than 128 bits. */
static magnitude long_divide(magnitude a, magnitude b, magnitude c, magnitude *remainder)
{
	magnitude a_quotient = a / c, a_remainder = a % c, quotient = 0;

	*remainder = 0;
	for (int bit = 127; bit >= 0 && quotient < (magnitude)WEIGHT_CEILING; bit--) {
		bool set = b >> bit & 1;

		quotient = 2 * quotient + (set ? a_quotient : 0);
		*remainder = 2 * *remainder + (set ? a_remainder : 0);
		for (; *remainder >= c; *remainder -= c)
			quotient++;
	}
	return quotient;
}

weight weight_scale(weight value, weight numerator, weight denominator, enum rounding rounding)
{
	bool negative = ((value < 0) != (numerator < 0)) != (denominator < 0);
	magnitude a = (magnitude)weight_abs(value), b = (magnitude)weight_abs(numerator);
	magnitude c = (magnitude)weight_abs(denominator), product, quotient, remainder;

	assert(c != 0);
	if (__builtin_mul_overflow(a, b, &product)) {
		quotient = long_divide(a, b, c, &remainder);
	} else {
		quotient = product / c;
		remainder = product - quotient * c;
	}
	if (rounding == ROUND_AWAY ? remainder > 0
	                           : rounding == ROUND_NEAREST && 2 * remainder >= c)
		quotient++;
	quotient = MIN(quotient, (magnitude)WEIGHT_CEILING);
	return negative ? -(weight)quotient : (weight)quotient;
}

weight weight_percent(weight part, weight whole)
{
	return whole ? weight_scale(part, WEIGHT(100), whole, ROUND_NEAREST) : 0;
}
