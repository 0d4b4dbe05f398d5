#include "tracers.h"

const char *const functions[] = { "main",   "Money::operator+(Money const&)",
	                          "_start", "+[View draw:]",
	                          "add",    "f<int (char)>" };
const char *const commands[] = { "shop", "match worker 1", "risk: [io] 2/3", "dd",
	                         "42",   "Web Content" };

struct expected new_expected(void)
{
	struct buffer *keys = new_text(), *stacks = new_text();

	return (struct expected){ keys, stacks, new_text() };
}

void expect_frame(struct expected expected, const char *module, const char *function)
{
	struct buffer *inner = new_text();

	buffer_add(inner, buffer_span(expected.stacks));
	expected.stacks->size = 0;
	buffer_printf(expected.stacks, "%s%s;%s", module, function, buffer_string(inner));
}

void expect_record(struct expected expected, size_t value)
{
	buffer_add(expected.keys, buffer_span(expected.stacks));
	expected.keys->size -= expected.keys->size > 0;
	buffer_printf(expected.lines, "%s %zu\n", buffer_string(expected.keys), value);
	expected.keys->size = expected.stacks->size = 0;
}

void check_reading(struct buffer *text, struct expected expected, struct read_plan plan)
{
	static const char *const line_ends[] = { "\n", "\n", "\r\n", " \n" };
	struct buffer *saved = new_text(), *got = new_text();
	const char *line_end = PICK(line_ends);
	bool trims = !random_below(3);

	for (struct span rest = buffer_span(text); rest.size;) {
		struct span line = span_take_line(&rest);

		buffer_add(saved, trims ? span_trim_end(line) : line);
		buffer_add(saved, span_of(line_end));
	}
	buffer_set(text, buffer_span(saved));
	plan.chunk_size = 1 + random_below(MIN(text->size + 1, 2000));
	collapse(buffer_span(text), plan, 1 + (unsigned)random_below(3), got);
	CHECK_SAME(*without_unit(got), *without_unit(merged(expected.lines)));
}

struct aggregation random_aggregation(void)
{
	static const int indents[] = { 14, 14, 14, 0, 2, 4, 20 };
	struct aggregation shape = { .count = 1 + random_below(4),
		                     .indent = PICK(indents),
		                     .is_histogram = !random_below(5) };
	size_t stacks = 0;

	for (size_t i = 0; i < shape.count; i++) {
		shape.keys[i] =
			random_below(2) && stacks < 2 ? KEY_STACK : (enum key)(1 + random_below(3));
		stacks += shape.keys[i] == KEY_STACK;
	}
	/* An unpadded string after another key cannot be told from a frame with the same indent. */
	for (size_t i = 1; i < shape.count; i++)
		shape.indent += shape.indent == 2 && shape.keys[i] == KEY_STRING;
	/* A 64-bit key after the last stack cannot be told from a value. */
	for (size_t i = shape.count; i-- && shape.keys[i] != KEY_STACK;)
		shape.keys[i] = shape.keys[i] == KEY_INT64 ? KEY_INT32 : shape.keys[i];
	return shape;
}
