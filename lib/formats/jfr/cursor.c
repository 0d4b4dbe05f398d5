#include "formats/jfr/cursor.h"

#include "base/text.h"

enum string_tag {
	NULL_STRING,
	EMPTY_STRING,
	POOLED_STRING,
	UTF8_STRING,
	UTF16_STRING,
	LATIN1_STRING
};

#define REPLACEMENT 0xfffdU

/*
 * Most of a chunk is frames that no wanted event uses. Their varints are counted a word at a time.
 */
void cursor_skip_varints(struct cursor *cursor, uint64_t count)
{
	while (count > WORD_SIZE && !cursor->fault) {
		const char *at = cursor->at, *end = cursor->end;
		uint64_t last_ends = (uint64_t)1 << 63;

		for (; count > WORD_SIZE && end - at >= WORD_SIZE; at += WORD_SIZE) {
			uint64_t ends = varint_ends(word_load(at));

			/* After eight bytes without an end, the ninth is one whatever its top bit.
			 */
			if (UNLIKELY(((ends - 1) & ~ends) >= last_ends))
				break;
			count -= (ends >> 7) * EVERY_BYTE(1U) >> 56;
			last_ends = ends;
		}
		cursor->at = at - __builtin_clzll(last_ends) / 8;
		cursor_varint(cursor);
		count--;
	}
	cursor_skip_few_varints(cursor, cursor->fault ? 0 : count);
}

static bool is_surrogate(uint32_t unit, uint32_t first)
{
	return unit - first < 0x400;
}

/* Appends one UTF-16 unit. `*high` holds the first half of a pair until its second comes. */
static void add_unit(struct buffer *out, uint32_t unit, uint32_t *high)
{
	bool is_low = is_surrogate(unit, 0xdc00);

	if (*high && is_low)
		unit = 0x10000 + ((*high - 0xd800) << 10) + (unit - 0xdc00);
	else if (*high)
		text_add_character(out, REPLACEMENT);
	else if (is_low)
		unit = REPLACEMENT;
	*high = is_surrogate(unit, 0xd800) ? unit : 0;
	if (!*high)
		text_add_character(out, unit);
}

static void end_units(struct buffer *out, uint32_t *high)
{
	if (*high)
		text_add_character(out, REPLACEMENT);
	*high = 0;
}

/* The JVM's modified UTF-8 has C0 80 for NUL, and three bytes for each half of a surrogate pair. */
static void add_modified_utf8(struct buffer *out, struct span text)
{
	uint32_t high = 0;

	if (!span_has(text, '\xed') && !span_has(text, '\xc0')) {
		buffer_add(out, text);
		return;
	}
	while (text.size) {
		const uint8_t *bytes = (const uint8_t *)text.data;

		if (text.size >= 3 && bytes[0] == 0xed) {
			add_unit(out, 0xd000 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU), &high);
			text = span_after(text, 3);
		} else if (span_skip(&text, SPAN("\xc0\x80"))) {
			add_unit(out, 0, &high);
		} else {
			end_units(out, &high);
			buffer_add_char(out, text.data[0]);
			text = span_after(text, 1);
		}
	}
	end_units(out, &high);
}

static void take_utf16(struct cursor *cursor, size_t count, struct buffer *out)
{
	uint32_t high = 0;

	while (count--)
		add_unit(out, (uint16_t)cursor_varint(cursor), &high);
	end_units(out, &high);
}

bool cursor_string(struct cursor *cursor, struct buffer *out, uint64_t *key)
{
	uint8_t tag = cursor_byte(cursor);
	struct span text;

	if (tag == POOLED_STRING)
		*key = cursor_varint(cursor);
	if (tag > LATIN1_STRING)
		cursor_fail(cursor, "a string has an unknown encoding");
	if (tag <= POOLED_STRING || tag > LATIN1_STRING)
		return tag != POOLED_STRING;
	text.size = cursor_count(cursor);
	text.data = cursor->at;
	if (tag == UTF16_STRING && out)
		take_utf16(cursor, text.size, out);
	else if (tag == UTF16_STRING)
		cursor_skip_varints(cursor, text.size);
	else
		cursor->at += text.size;
	if (out && tag == UTF8_STRING)
		add_modified_utf8(out, text);
	for (size_t i = 0; out && tag == LATIN1_STRING && i < text.size; i++)
		text_add_character(out, (uint8_t)text.data[i]);
	return true;
}
