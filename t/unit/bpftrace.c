/* Prints random records as bpftrace would, and checks that any cut of them reads back. */
#include "formats/bpftrace/bpftrace.h"
#include "tracers.h"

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

PROPERTY("bpftrace-reads-back", bpftrace_reads_back, 200)
