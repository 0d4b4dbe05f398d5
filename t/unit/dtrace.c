/* Prints random records as DTrace would, and checks that any cut of them reads back. */
#include "formats/dtrace/dtrace.h"
#include "tracers.h"

static bool has_inner_int64(struct aggregation shape)
{
	bool after_stack = false, found = false;

	for (size_t i = 0; i < shape.count; i++) {
		after_stack |= shape.keys[i] == KEY_STACK;
		found |= after_stack && shape.keys[i] == KEY_INT64;
	}
	return found;
}

static void print_dtrace_key(struct buffer *text, struct expected expected, enum key key,
                             int indent, size_t least_depth)
{
	const char *string = random_below(9)
	                             ? commands[random_below(4)]
	                             : "a string that is longer than its column of fifty bytes";
	size_t number = random_below(100000);

	if (key == KEY_STRING) {
		buffer_printf(text, "  %-50s", string);
		buffer_printf(expected.keys, "%s;", string);
	} else if (key != KEY_STACK) {
		buffer_printf(text, " %*zu", key == KEY_INT32 ? 8 : 16, number);
		buffer_printf(expected.keys, "%zu;", number);
	} else {
		buffer_add_char(text, '\n');
		for (size_t depth = least_depth + random_below(4); depth--;) {
			const char *function = PICK(functions);

			buffer_printf(text, "%*slibc++`%s+0x%zx\n", indent, "", function,
			              random_below(5000));
			expect_frame(expected, "libc++`", function);
		}
	}
}

static void dtrace_reads_back(void)
{
	static const struct dtrace_options options = { .value = 1 };
	struct buffer *text = new_text();
	struct aggregation shape = random_aggregation();
	struct expected expected = new_expected();
	size_t records = random_below(8) ? 3 + random_below(6) : 1200;

	if (!random_below(4))
		buffer_add(text, SPAN("Sampling... Hit Ctrl-C to end.\n"));
	if (random_below(2))
		buffer_printf(text, "CPU     ID                    FUNCTION:NAME\n%3d %6d %32s \n",
		              1, 812, ":tick-5s");
	buffer_add_char(text, '\n');
	for (size_t record = 0; record < records; record++) {
		size_t value = 1 + random_below(3000);

		for (size_t i = 0; i < shape.count; i++)
			print_dtrace_key(text, expected, shape.keys[i], shape.indent,
			                 record == 1 || (!record && has_inner_int64(shape)));
		if (shape.is_histogram)
			buffer_printf(text,
			              "\n%16s %41s %-9s\n%16d |%-40s %-9zu\n%16d |%-40s %-9d\n\n",
			              "value", "------------- Distribution -------------", "count",
			              8, "@@@", value, 16, "", 0);
		else
			buffer_printf(text, " %16zu\n", value);
		expect_record(expected, value);
	}
	check_reading(text, expected,
	              (struct read_plan){ .format = &dtrace_format, .options = &options });
}

PROPERTY("dtrace-reads-back", dtrace_reads_back, 400)
