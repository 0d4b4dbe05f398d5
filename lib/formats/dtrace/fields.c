#include "formats/dtrace/fields.h"

/* An integer's column counts as wide from here on, which allows for text that was edited. */
#define WIDE_FROM 13
#define TAB_STOP 8

size_t fields_blank_width(struct span blanks)
{
	size_t width = 0;

	if (!blanks.size || !span_has(blanks, '\t'))
		return blanks.size;
	for (size_t i = 0; i < blanks.size; i++)
		width += blanks.data[i] == '\t' ? TAB_STOP - width % TAB_STOP : 1;
	return width;
}

bool field_is_integer(struct span word)
{
	span_skip(&word, SPAN("-"));
	return span_all(word, is_digit);
}

struct span fields_last_word(struct span text)
{
	return span_last_word(span_trim_end(text));
}

static struct span without_last_word(struct span text)
{
	return span_trim_end(span_between(text.data, fields_last_word(text).data));
}

bool fields_are_padded(struct span line)
{
	return line.size >= STRING_END && span_ends(span_head(line, STRING_END), SPAN("  "));
}

bool fields_end_in_column(struct span line)
{
	struct span word = fields_last_word(line);

	return field_is_integer(word) && span_ends(span_between(line.data, word.data), SPAN("  "));
}

size_t fields_count_integers(struct span line)
{
	size_t count = 0;

	for (line = span_trim_end(line); line.size; count++)
		if (!field_is_integer(span_take_word(&line)))
			return 0;
	return count;
}

/* Takes blanks and an integer, and returns their width. Returns 0 if there are none. */
static size_t take_integer(struct span *rest, struct span *digits)
{
	struct span after = *rest;

	*digits = span_take_word(&after);
	if (digits->data == rest->data || !field_is_integer(*digits))
		return 0;
	after = span_between(rest->data, digits->data);
	*rest = span_after(*rest, after.size + digits->size);
	return fields_blank_width(after) + digits->size;
}

/* The width of the integer at `rest`, if what follows it is no part of the same string. */
static size_t integer_width(struct span rest)
{
	struct span digits;
	size_t width = take_integer(&rest, &digits);

	if (!span_trim_start(rest).size || span_starts(rest, SPAN("  ")) ||
	    take_integer(&rest, &digits))
		return width;
	return 0;
}

/* True if an integer ends just where one of DTrace's columns would, or overflows a wide one. */
static bool starts_exact_integer(struct span rest)
{
	size_t width = integer_width(rest);

	return width == 4 || width == 6 || width == 9 || width == VALUE_WIDTH ||
	       (width > 9 && !is_blank(rest.data[1]));
}

static bool starts_exact_string(struct span rest)
{
	return span_leading(span_head(rest, STRING_INDENT + 1), is_blank) == STRING_INDENT &&
	       rest.size > STRING_INDENT;
}

static bool starts_exact_field(struct span rest)
{
	return starts_exact_string(rest) || starts_exact_integer(rest);
}

/* A string may start with blanks or digits of its own, but not with both. */
static bool starts_string(struct span rest)
{
	struct span digits;
	size_t indent = span_leading(rest, is_blank);

	return indent == STRING_INDENT || indent >= STRING_END ||
	       (indent > STRING_INDENT && !take_integer(&rest, &digits));
}

/*
 * The last string of a line takes all but the integers that must follow it, whatever it holds.
 *
 *   "  /usr/bin/java -Xmx4g -jar /opt/shop/server.jar --port 8080"
 *   "  /usr/bin/java -Xmx4g -jar /opt/shop/server.jar --port 8080     4242"
 *
 * Returns 0 if it is a short string with more fields after it than there should be.
 */
static size_t last_string_size(struct span rest, size_t integers)
{
	struct span string = span_trim_end(rest), after;

	for (; integers; integers--)
		string = without_last_word(string);
	if (string.size <= STRING_END)
		return span_trim_start(span_after(rest, string.size)).data > rest.data + STRING_END
		               ? STRING_END
		               : MAX(string.size, STRING_INDENT);
	after = span_after(rest, STRING_END);
	if (fields_are_padded(rest) && starts_exact_field(after))
		return 0;
	return string.size;
}

/*
 * Any other string ends at the first place past its column where the next field can start. A last
 * string that still has its padding shows where it starts.
 *
 *   "  shop`shop::Catalog::lookup(std::string const&) const  till                    ..."
 */
static size_t inner_string_size(struct span rest, enum field next, bool next_is_last)
{
	if (next_is_last && rest.size >= 2 * STRING_END && span_ends(rest, SPAN("  ")) &&
	    starts_exact_string(span_after(rest, rest.size - STRING_END)))
		return rest.size - STRING_END;
	for (size_t size = STRING_END; size < rest.size; size++) {
		struct span after = span_after(rest, size);

		if (size > STRING_END && is_blank(rest.data[size - 1]))
			continue;
		if (next == FIELD_STRING ? span_starts(after, SPAN("  "))
		                         : is_blank(after.data[0]) && starts_exact_integer(after))
			return size;
	}
	return 0;
}

static size_t string_size(struct span rest, const uint8_t *after, size_t count)
{
	if (!starts_string(rest))
		return 0;
	if (count && memchr(after, FIELD_STRING, count))
		return inner_string_size(rest, after[0], count == 1);
	return last_string_size(rest, count);
}

bool fields_split(struct span line, const uint8_t *kinds, size_t count, struct span *fields)
{
	for (size_t i = 0; i < count; i++) {
		size_t size = line.size;
		bool fits = true;

		if (kinds[i] == FIELD_STRING || kinds[i] == FIELD_FREE_KEY) {
			if (kinds[i] == FIELD_STRING)
				size = string_size(line, kinds + i + 1, count - i - 1);
			fields[i] = span_trim(span_head(line, size));
			line = span_after(line, size);
			fits = size > 0;
		} else if (kinds[i] == FIELD_FREE_VALUE) {
			fields[i] = span_take_word(&line);
			fits = field_is_integer(fields[i]);
		} else {
			size = take_integer(&line, &fields[i]);
			fits = size && (size >= WIDE_FROM) == (kinds[i] == FIELD_WIDE);
		}
		if (!fits)
			return false;
	}
	return !span_trim_start(line).size;
}

/* True if a string at `rest` would end in padding, just where its column does. */
static bool fills_column(struct span rest)
{
	struct span after = span_after(rest, STRING_END);

	return rest.size >= STRING_END && is_blank(rest.data[STRING_END - 1]) &&
	       (span_trim_start(after).size ? starts_exact_field(after) : after.size < 4);
}

/*
 * Two blanks and digits start a string if that fills its column, or if they cannot be integers.
 *
 *   "  42 123                                                4242"
 *   "  42 123 monkeys"
 */
static bool is_string_of_digits(struct span rest)
{
	bool could_be_integers = false;
	struct span after = rest;

	for (size_t i = 0; i <= MOST_FIELDS && starts_exact_integer(after); i++) {
		span_take_word(&after);
		could_be_integers |= starts_exact_string(after);
	}
	if (!span_trim_start(after).size && after.size < 4)
		return false;
	return !could_be_integers || fills_column(rest);
}

static size_t guess_integer_width(struct span rest)
{
	size_t indent = span_leading(rest, is_blank);

	if (indent >= STRING_END || (indent == STRING_INDENT && is_string_of_digits(rest)))
		return 0;
	return integer_width(rest);
}

/*
 * A long string goes on until something fills a column of its own, as the 4242 does here, and
 * neither the 8080 nor the --quiet.
 *
 *   "  /usr/bin/java -Xmx4g -jar /opt/shop/server.jar --port 8080  --quiet     4242"
 */
static size_t guess_string_size(struct span rest)
{
	struct span text = span_trim_end(rest), strings = text;
	bool ends_in_value;

	while (fields_end_in_column(strings))
		strings = without_last_word(strings);
	ends_in_value =
		strings.size < text.size && text.size - without_last_word(text).size >= WIDE_FROM;
	if (ends_in_value && text.size < STRING_END + 2)
		return MAX(without_last_word(text).size, STRING_INDENT);
	if (text.size <= STRING_END || fields_are_padded(rest) || fills_column(rest))
		return STRING_END;
	for (size_t size = STRING_END; size < text.size; size++) {
		struct span after = span_after(rest, size);

		if (!is_blank(after.data[0]) ||
		    (size > STRING_END && is_blank(rest.data[size - 1])))
			continue;
		if (starts_exact_integer(after) &&
		    (is_blank(after.data[1]) || integer_width(after) >= VALUE_WIDTH))
			return size;
		if (starts_exact_string(after) &&
		    (strings.size >= size + STRING_END || fills_column(after)))
			return size;
	}
	return ends_in_value ? without_last_word(text).size : rest.size;
}

size_t fields_guess(struct span line, uint8_t kinds[MOST_FIELDS + 1])
{
	size_t count = 0;

	while ((span_trim_start(line).size || line.size >= STRING_END) && count <= MOST_FIELDS) {
		size_t width = guess_integer_width(line);

		if (width) {
			span_take_word(&line);
			kinds[count++] = width >= WIDE_FROM ? FIELD_WIDE : FIELD_NARROW;
		} else if (starts_string(line)) {
			line = span_after(line, guess_string_size(line));
			kinds[count++] = FIELD_STRING;
		} else {
			return 0;
		}
	}
	return count;
}
