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
