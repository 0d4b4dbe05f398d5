/* Prints random records as each tracer would, and checks that any cut of them reads back. */
#include "check.h"
#include "formats/bpftrace/bpftrace.h"
#include "formats/dtrace/dtrace.h"
#include "formats/perf/perf.h"

enum key { KEY_STACK, KEY_STRING, KEY_INT32, KEY_INT64 };

struct aggregation {
	enum key keys[5];
	size_t count;
	int indent;
	bool is_histogram;
};

/* The folded line that a record should give. */
struct expected {
	struct buffer *keys, *stacks, *lines;
};

static const char *const functions[] = { "main",   "Money::operator+(Money const&)",
	                                 "_start", "+[View draw:]",
	                                 "add",    "f<int (char)>" };
static const char *const commands[] = { "shop", "match worker 1", "risk: [io] 2/3", "dd",
	                                "42",   "Web Content" };

static struct expected new_expected(void)
{
	struct buffer *keys = new_text(), *stacks = new_text();

	return (struct expected){ keys, stacks, new_text() };
}

/* Frames are printed leaf first, and a later stack is the outer one. */
static void expect_frame(struct expected expected, const char *module, const char *function)
{
	struct buffer *inner = new_text();

	buffer_add(inner, buffer_span(expected.stacks));
	expected.stacks->size = 0;
	buffer_printf(expected.stacks, "%s%s;%s", module, function, buffer_string(inner));
}

static void expect_record(struct expected expected, size_t value)
{
	buffer_add(expected.keys, buffer_span(expected.stacks));
	expected.keys->size -= expected.keys->size > 0;
	buffer_printf(expected.lines, "%s %zu\n", buffer_string(expected.keys), value);
	expected.keys->size = expected.stacks->size = 0;
}

/* Saves the text as an editor might, then reads it in chunks of any size. */
static void check_reading(struct buffer *text, struct expected expected, struct read_plan plan)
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
	CHECK_SAME(*got, *merged(expected.lines));
}

static struct aggregation random_aggregation(void)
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

/* Only frames show where the first record ends, if its 64-bit keys are between its stacks. */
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

enum {
	PID = 1,
	CPU = 2,
	TIME = 4,
	PERIOD = 8,
	EVENT = 16,
	OFFSET = 32,
	LIBRARY = 64,
	CHAIN = 128,
	ALL_FIELDS = 256
};

static void print_perf_header(struct buffer *text, struct expected expected, size_t fields,
                              size_t period)
{
	const char *comm = PICK(commands);
	size_t pid = 1 + random_below(random_below(2) ? 999 : 4000000);

	buffer_printf(text, "%*s ", fields & CHAIN ? 0 : 16, comm);
	for (const char *c = comm; *c; c++)
		buffer_add_char(expected.keys, (char)(*c == ' ' ? '_' : *c));
	buffer_add_char(expected.keys, ';');
	if (fields & PID)
		buffer_printf(text, "%5zu/%-5zu ", pid, pid + 1);
	else
		buffer_printf(text, "%5zu ", pid);
	if (fields & CPU)
		buffer_printf(text, "[%03zu] ", random_below(64));
	if (fields & TIME)
		buffer_printf(text, "%5zu.%06zu: ", random_below(200000), random_below(1000000));
	if (fields & PERIOD)
		buffer_printf(text, "%10zu ", period);
	if (fields & EVENT)
		buffer_add(text, SPAN("cycles:u: "));
}

static void perf_reads_back(void)
{
	static const struct perf_options options;
	struct buffer *text = new_text();
	struct expected expected = new_expected();
	size_t fields = random_below(ALL_FIELDS);
	const char *indent = random_below(4) ? "\t" : "";

	for (size_t samples = random_below(40); samples--;) {
		size_t period = 1 + random_below(9000000);

		print_perf_header(text, expected, fields, period);
		buffer_add(text, fields & CHAIN ? SPAN("\n") : SPAN(""));
		for (size_t depth = fields & CHAIN ? random_below(5) : 1; depth--;) {
			const char *function = PICK(functions);

			buffer_printf(text, "%s%16zx %s%s%s\n", fields & CHAIN ? indent : " ",
			              0x401000 + 16 * random_below(9), function,
			              fields & OFFSET ? "+0x1c" : "",
			              fields & LIBRARY ? " (/opt/my shop (1)/shop)" : "");
			expect_frame(expected, "", function);
		}
		buffer_add(text, fields & CHAIN ? SPAN("\n") : SPAN(""));
		expect_record(expected, fields & PERIOD ? period : 1);
	}
	check_reading(text, expected,
	              (struct read_plan){ .format = &perf_format, .options = &options });
}

static void print_bpftrace_key(struct buffer *text, struct expected expected, enum key key,
                               bool perf_mode)
{
	const char *name = PICK(commands);
	size_t depth = key == KEY_STACK ? random_below(4) : 0;

	if (key != KEY_STACK) {
		buffer_add(text, span_of(name));
		buffer_printf(expected.keys, "%s;", name);
	}
	buffer_add(text, depth ? SPAN("\n") : SPAN(""));
	while (depth--) {
		name = PICK(functions);
		buffer_printf(text, perf_mode ? "\t401a2f %s+%zu (/opt/shop)\n" : "    %s+%zu\n",
		              name, random_below(999));
		expect_frame(expected, "", name);
	}
}

static void bpftrace_reads_back(void)
{
	static const struct bpftrace_options options;
	struct buffer *text = new_text();
	struct aggregation shape = random_aggregation();
	struct expected expected = new_expected();
	bool perf_mode = random_below(2);

	buffer_add(text, SPAN("Attaching 2 probes...\n\n"));
	for (size_t records = random_below(60); records--;) {
		size_t value = 1 + random_below(3000);

		for (size_t i = 0; i < shape.count; i++) {
			buffer_add(text, i ? SPAN(", ") : SPAN("@cpu["));
			print_bpftrace_key(text, expected, shape.keys[i], perf_mode);
		}
		buffer_printf(text,
		              shape.is_histogram ? "]: \n[2, 4)  %8zu |@@@ |\n[4, 8)  0 |    |\n\n"
		                                 : "]: %zu\n",
		              value);
		expect_record(expected, value);
	}
	check_reading(text, expected,
	              (struct read_plan){ .format = &bpftrace_format, .options = &options });
}

/* Only the line after it shows that a header with no time or event is one. */
static void perf_header_may_end_a_chunk(void)
{
	static const struct perf_options options = { .samples = true };
	struct buffer *text = new_text();
	struct expected expected = new_expected();

	buffer_add(
		text,
		SPAN("shop 22943\n\t401000 main\n\nshop 22943\nshop 22943 1.000000:\n\t401000 main\n"));
	buffer_add(expected.lines, SPAN("shop 1\nshop;main 2\n"));
	check_reading(text, expected,
	              (struct read_plan){ .format = &perf_format, .options = &options });
}

const struct property tracer_properties[] = {
	{ "dtrace-reads-back", dtrace_reads_back, 400 },
	{ "perf-reads-back", perf_reads_back, 600 },
	{ "perf-header-may-end-a-chunk", perf_header_may_end_a_chunk, 300 },
	{ "bpftrace-reads-back", bpftrace_reads_back, 200 },
	{ 0 },
};
