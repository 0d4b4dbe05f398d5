#include "base/text.h"

/* What text_take() gives for a byte that starts no UTF-8 character. */
#define TEXT_INVALID UINT32_MAX
#define REPLACEMENT 0xfffdU
/* From the CJK blocks on, nearly every character is two columns wide. */
#define FIRST_WIDE 0x2e80U
#define CONTROL_PICTURES 0x2400U

/* Takes one character, or one invalid byte, from `text`, which must not be empty. */
static uint32_t text_take(struct span *text)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	struct span bytes = *text;
	uint8_t lead = (uint8_t)bytes.data[0];
	size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	uint32_t character = lead & (0x7fU >> size);

	*text = span_after(bytes, 1);
	if (lead < 0x80)
		return lead;
	if (lead < 0xc0 || lead > 0xf4 || size > bytes.size)
		return TEXT_INVALID;
	for (size_t i = 1; i < size; i++) {
		if ((bytes.data[i] & 0xc0) != 0x80)
			return TEXT_INVALID;
		character = character << 6 | (bytes.data[i] & 0x3f);
	}
	if (character < smallest[size] || character > 0x10ffff || character >> 11 == 0xd800 >> 11)
		return TEXT_INVALID;
	*text = span_after(bytes, size);
	return character;
}

void text_add_character(struct buffer *out, uint32_t character)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more =
		(unsigned)((character >= 0x80) + (character >= 0x800) + (character >= 0x10000));

	buffer_add_char(out, (char)(leads[more] | character >> 6 * more));
	while (more--)
		buffer_add_char(out, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

/* Takes one character from `text`, which must not be empty, and returns its width. */
static size_t take_width(struct span *text)
{
	uint32_t character = text_take(text);

	return character >= FIRST_WIDE && character != TEXT_INVALID ? 2 : 1;
}

size_t text_width(struct span text)
{
	size_t width = 0;

	while (text.size)
		width += take_width(&text);
	return width;
}

struct span text_head(struct span text, size_t columns)
{
	struct span rest = text;

	for (size_t used = 0; rest.size;) {
		const char *end = rest.data;

		used += take_width(&rest);
		if (used > columns)
			return span_between(text.data, end);
	}
	return text;
}

struct span text_tail(struct span text, size_t columns)
{
	for (size_t width = text_width(text); width > columns;)
		width -= take_width(&text);
	return text;
}

struct span text_fit(struct span text, size_t columns)
{
	if (text_head(text, columns).size == text.size)
		return text;
	return text_head(text, columns ? columns - 1 : 0);
}

/* Appends what stands for one character, whose bytes are `bytes`. */
typedef void escape_fn(struct buffer *out, uint32_t character, struct span bytes);

/* Printable ASCII that means nothing to JSON or XML. */
static bool is_plain(char c)
{
	return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<' && c != '>' && c != '&';
}

static void add_escaped(struct buffer *out, struct span text, escape_fn *escape)
{
	while (text.size) {
		size_t plain = span_leading(text, is_plain);
		const char *start = text.data + plain;

		buffer_add(out, span_head(text, plain));
		text = span_after(text, plain);
		if (text.size) {
			uint32_t character = text_take(&text);

			escape(out, character, span_between(start, text.data));
		}
	}
}

static bool is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

static bool changes_direction(uint32_t character)
{
	return character == 0x61c || character == 0x200e || character == 0x200f ||
	       (character >= 0x202a && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

static void escape_invalid(struct buffer *out, uint32_t character, struct span bytes)
{
	if (character == TEXT_INVALID)
		text_add_character(out, REPLACEMENT);
	else
		buffer_add(out, bytes);
}

static void escape_for_terminal(struct buffer *out, uint32_t character, struct span bytes)
{
	if (!is_control(character == TEXT_INVALID ? (uint8_t)bytes.data[0] : character) &&
	    !changes_direction(character))
		buffer_add(out, bytes);
	else
		for (size_t i = 0; i < bytes.size; i++)
			buffer_printf(out, "\\x%02x", (uint8_t)bytes.data[i]);
}

static void escape_for_json(struct buffer *out, uint32_t character, struct span bytes)
{
	if (character == '"' || character == '\\')
		buffer_add_char(out, '\\');
	if (character == '<')
		buffer_add(out, SPAN("\\u003c"));
	else if (is_control(character) || character == 0x2028 || character == 0x2029)
		buffer_printf(out, "\\u%04x", character);
	else
		escape_invalid(out, character, bytes);
}

static void escape_for_xml(struct buffer *out, uint32_t character, struct span bytes)
{
	if (character == '<')
		buffer_add(out, SPAN("&lt;"));
	else if (character == '>')
		buffer_add(out, SPAN("&gt;"));
	else if (character == '&')
		buffer_add(out, SPAN("&amp;"));
	else if (character == '"')
		buffer_add(out, SPAN("&quot;"));
	else if (character < 0x20)
		text_add_character(out, CONTROL_PICTURES + character);
	else if (is_control(character) || character == 0xfffe || character == 0xffff)
		text_add_character(out, REPLACEMENT);
	else
		escape_invalid(out, character, bytes);
}

void text_add_utf8(struct buffer *out, struct span text)
{
	add_escaped(out, text, escape_invalid);
}

void text_add_printable(struct buffer *out, struct span text)
{
	add_escaped(out, text, escape_for_terminal);
}

/* Objective-C's methods start with `+[` or `-[`, which is no formula. */
void text_add_tsv(struct buffer *out, struct span text)
{
	bool is_method = span_starts(span_after(text, 1), SPAN("["));

	if (text.size && span_has(is_method ? SPAN("=@\"") : SPAN("=@\"+-"), text.data[0])) {
		buffer_printf(out, "\\x%02x", text.data[0]);
		text = span_after(text, 1);
	}
	text_add_printable(out, text);
}

void text_add_json(struct buffer *out, struct span text)
{
	buffer_add_char(out, '"');
	add_escaped(out, text, escape_for_json);
	buffer_add_char(out, '"');
}

void text_add_xml(struct buffer *out, struct span text)
{
	add_escaped(out, text, escape_for_xml);
}
