/* Prints random records as perf would, and checks that any cut of them reads back. */
#include "formats/perf/perf.h"
#include "tracers.h"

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

PROPERTY("perf-reads-back", perf_reads_back, 600)
PROPERTY("perf-header-may-end-a-chunk", perf_header_may_end_a_chunk, 300)
