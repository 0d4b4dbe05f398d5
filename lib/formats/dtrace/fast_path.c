#include "formats/dtrace/fast_path.h"

#include "profile/frame.h"

#define BLANKS EVERY_BYTE((uint64_t)' ')
#define MOST_INDENT 16
/* The search for an offset reads this far back from the end of a line. */
#define LOOK_BEHIND 20
/* Room is made for this many frames at a time. */
#define STEP 256

/* The bits of a word's first `count` bytes. */
static uint64_t first_bytes(size_t count)
{
	return count >= WORD_SIZE ? UINT64_MAX : ~(UINT64_MAX << 8 * count);
}

/* What is needed to see in a few steps that a line is a frame. */
struct frame_test {
	size_t indent;
	uint64_t low, high; /* the bytes of the indent, in the line's first two words */
	bool keeps_offsets;
};

static struct frame_test frame_test(const struct cursor *cursor)
{
	size_t indent = cursor->layout->indent;

	return (struct frame_test){ indent, first_bytes(indent),
		                    first_bytes(indent - MIN(indent, WORD_SIZE)),
		                    cursor->keeps_offsets };
}

static bool is_usable(const struct cursor *cursor)
{
	return cursor->layout->indent > STRING_INDENT && cursor->layout->indent <= MOST_INDENT &&
	       cursor_position(cursor, cursor->at) - cursor->text >= LOOK_BEHIND;
}

static ALWAYS_INLINE bool has_indent(const struct frame_test *test, const char *line)
{
	return !(((word_load(line) ^ BLANKS) & test->low) |
	         ((word_load(line + WORD_SIZE) ^ BLANKS) & test->high));
}

/*
 * Finds the +0x of a name that starts with no digit, and so is a frame; else returns NULL.
 *
 *   "              genunix`vn_rele+0x82"
 */
static ALWAYS_INLINE const char *find_offset(struct span name)
{
	size_t digits = hex_digits_before(span_end(name));
	const char *offset = span_end(name) - digits - 3;

	if (!digits || memcmp(offset, "+0x", 3) != 0 || offset[-1] == '`' ||
	    (uint8_t)name.data[0] <= '9')
		return NULL;
	return offset;
}

/*
 * Sets `frame` from any other line that starts like a name. Returns false if it may be no frame.
 *
 *   "              0x104cecffd"
 *   "              org/shop/Cart.add(I)V"
 */
static bool take_other_name(struct span name, bool keeps_offsets, struct span *frame)
{
	if (!is_letter(name.data[0]) && name.data[0] != '_' && !span_starts(name, SPAN("0x")))
		return false;
	span_chop(&name, SPAN("\r"));
	*frame = name_without_offset(name);
	if (frame->size == name.size)
		return !is_space(span_last(name)) && dtrace_is_plain_name(name);
	*frame = keeps_offsets ? name : *frame;
	return true;
}

/* Takes up to `most` frames from the lines that end at `ends`, and returns how many. */
static ALWAYS_INLINE size_t take_frames(const struct frame_test *test, const char *text,
                                        const char *line, const uint32_t *ends, size_t most,
                                        struct span *frames)
{
	size_t count = 0;

	for (; count < most && has_indent(test, line); count++) {
		struct span name = span_between(line + test->indent, text + ends[count]);
		const char *offset;

		if (name.data[0] == ' ')
			break;
		offset = find_offset(name);
		if (offset)
			frames[count] =
				test->keeps_offsets ? name : span_between(name.data, offset);
		else if (!take_other_name(name, test->keeps_offsets, &frames[count]))
			break;
		line = span_end(name) + 1;
	}
	return count;
}

static ALWAYS_INLINE size_t take_run(const struct frame_test *test, const struct cursor *cursor,
                                     size_t at, struct spans *frames)
{
	size_t count;

	do {
		ARRAY_RESERVE(*frames, STEP);
		count = take_frames(test, cursor->text, cursor_position(cursor, at),
		                    cursor->ends.items + at, MIN(cursor->ends.count - at, STEP),
		                    frames->items + frames->count);
		frames->count += count;
		at += count;
	} while (count == STEP);
	return at;
}

void fast_take_frames(struct cursor *cursor, struct spans *frames)
{
	struct frame_test test = frame_test(cursor);

	if (is_usable(cursor))
		cursor->at = take_run(&test, cursor, cursor->at, frames);
}

static ALWAYS_INLINE bool is_empty_line(const char *line)
{
	return line[line[0] == '\r'] == '\n';
}

/*
 * A string key that fits its column, and starts with no digit.
 *
 *   "  shop                                              "
 */
static ALWAYS_INLINE bool is_key_line(const struct cursor *cursor, size_t at)
{
	const char *line = cursor_position(cursor, at);

	return cursor->text + cursor->ends.items[at] >= line + STRING_END &&
	       is_empty_line(line + STRING_END) && !memcmp(line, "  ", 2) &&
	       (uint8_t)line[STRING_INDENT] > '9' && !memcmp(line + STRING_END - 2, "  ", 2);
}

static ALWAYS_INLINE bool starts_record(const struct cursor *cursor, size_t at, bool has_key)
{
	return at < cursor->ends.count &&
	       (has_key ? is_key_line(cursor, at) : is_empty_line(cursor_position(cursor, at)));
}

/*
 * Reads a value of up to eight digits.
 *
 *   "              512"
 */
static ALWAYS_INLINE bool read_value(const char *line, weight *value)
{
	uint64_t word = word_load(line + WORD_SIZE + 1), digits = word_in_range(word, '0', '9');
	uint64_t before_digits = ((digits & -digits) >> 7) - 1;

	*value = WEIGHT(word_to_number(word));
	return word_load(line) == BLANKS && line[WORD_SIZE] == ' ' && digits &&
	       !((word ^ BLANKS) & before_digits) &&
	       digits == (~before_digits & EVERY_BYTE(0x80U)) && is_empty_line(line + VALUE_WIDTH);
}

static bool is_lone_field(const struct field_line *line, enum field kind)
{
	return line->count == 1 && line->kinds[0] == kind;
}

/* Takes the record whose first line is at the cursor, if the first line of another follows it. */
static ALWAYS_INLINE bool take_record(const struct frame_test *test, struct cursor *cursor,
                                      bool has_key, struct batch *batch, weight *value)
{
	struct spans *names = &batch->names;
	size_t end = take_run(test, cursor, cursor->at + 1, names);

	if (starts_record(cursor, end, false))
		end = take_run(test, cursor, end + 1, names);
	if (names->count == batch->stacked || !read_value(cursor_position(cursor, end), value) ||
	    !starts_record(cursor, end + 1, has_key))
		return false;
	if (test->keeps_offsets)
		names->items[batch->stacked] = name_without_offset(names->items[batch->stacked]);
	if (has_key) {
		struct span key = { cursor_position(cursor, cursor->at), STRING_END };

		ARRAY_PUSH(*names, span_trim(key));
	}
	cursor->at = end + 1;
	return true;
}

void fast_take_records(struct cursor *cursor, struct batch *batch, struct sink *sink)
{
	const struct shape *shape = &cursor->layout->shape;
	bool has_key = shape->line_count == 2 && is_lone_field(&shape->lines[0], FIELD_STRING);
	struct frame_test test;
	weight value;

	if (!shape->has_stack || !shape->values || shape->line_count != 1 + has_key ||
	    !is_lone_field(&shape->lines[has_key], FIELD_WIDE) || !is_usable(cursor) ||
	    !starts_record(cursor, cursor->at, has_key))
		return;
	test = frame_test(cursor);
	while (take_record(&test, cursor, has_key, batch, &value)) {
		batch_end_stack(batch, sink, value);
		cursor->is_at_top = cursor->follows_break = false;
	}
	batch->names.count = batch->stacked;
}
