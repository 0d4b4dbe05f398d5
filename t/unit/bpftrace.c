/* Prints random records as bpftrace would, and checks that any cut of them reads back. */
#include "formats/bpftrace/bpftrace.h"
#include "tracers.h"

#define BUILD_ID "3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f3f"

enum mode { DEFAULT_MODE, WITH_SOURCE, PERF_MODE, BUILD_ID_MODE, MODES };

static void print_frame(struct buffer *text, struct expected expected, enum mode mode)
{
	const char *name = mode == BUILD_ID_MODE ? "0x1136" : PICK(functions);

	if (mode == BUILD_ID_MODE)
		buffer_printf(text, BUILD_ID " %s\n", name);
	else if (mode == PERF_MODE)
		buffer_printf(text, "\t401a2f %s+%zu (/opt/shop)\n", name, random_below(999));
	else if (mode == WITH_SOURCE && random_below(2))
		buffer_printf(text, "        [inlined] %s@x.io/y@v1.2.3/a.go:7\n", name);
	else
		buffer_printf(text, "    %s+%zu%s\n", name, random_below(999),
		              mode == WITH_SOURCE ? "@x.io/y@v1.2.3/a.go:7" : "");
	expect_frame(expected, mode == BUILD_ID_MODE ? BUILD_ID "`" : "", name);
}

static void print_key(struct buffer *text, struct expected expected, bool is_stack, enum mode mode)
{
	const char *name = PICK(commands);
	size_t depth = is_stack ? random_below(4) : 0;

	if (!is_stack) {
		buffer_add(text, span_of(name));
		buffer_printf(expected.keys, "%s;", name);
	}
	buffer_add(text, depth ? SPAN("\n") : SPAN(""));
	while (depth--)
		print_frame(text, expected, mode);
}

/* Records of a map that cannot be used, and so must make no difference. */
static void print_other_map(struct buffer *text)
{
	static const char *const records[] = {
		"@other[1]: \n",
		"@other[1]: nginx\n",
		"@other[1]: two\nlines\n",
		"@other: 18446744073709551615\n",
		"@other:\n\n",
		"@other[1]: count 3, average 2, total 6\n",
		"@other[1]: \n    copyin+9\n    syscall+2\n\n",
		"@other[1]: (7, \n    copyin+9\n)\n",
		"@other[GET /\nHost: x\n\n]: 3\n",
		"@other[1, (2, \n    f+1\n)]: 3\n",
		"@other[\n    f+1\n, \n    g+1\n, \n    h+1\n]: 3\n",
		"@other[1]:\n          0     9\nhh:mm:ss |_____|\n10:00:00 |  *  | 4\n\n",
	};

	for (size_t count = random_below(4) ? 0 : 1 + random_below(3); count--;)
		buffer_add(text, span_of(PICK(records)));
}

static void bpftrace_reads_back(void)
{
	static const struct bpftrace_options options;
	static const char *wanted[] = { "cpu" };
	struct buffer *text = new_text();
	struct expected expected = new_expected();
	enum mode mode = (enum mode)random_below(MODES);
	size_t keys = 1 + random_below(4), stacks[] = { random_below(5), random_below(5) };
	bool is_histogram = !random_below(5), is_record = !random_below(5);

	buffer_add(text, SPAN("Attaching 2 probes...\n\n"));
	for (size_t records = 1 + random_below(40); records--;) {
		size_t value = 1 + random_below(3000);

		buffer_add(text, is_record ? SPAN("@cpu[{ ") : SPAN("@cpu["));
		for (size_t i = 0; i < keys; i++) {
			buffer_printf(text, "%s%s", i ? ", " : "", is_record ? ".field = " : "");
			print_key(text, expected, i == stacks[0] || i == stacks[1], mode);
		}
		buffer_add(text, is_record ? SPAN(" }") : SPAN(""));
		buffer_printf(text,
		              is_histogram ? "]: \n[2, 4)  %8zu |@@@ |\n[4, 8)  0 |    |\n\n"
		                           : "]: %zu\n",
		              value);
		expect_record(expected, value);
		print_other_map(text);
	}
	check_reading(text, expected,
	              (struct read_plan){ .format = &bpftrace_format,
	                                  .options = &options,
	                                  .samples.types = { .items = wanted, .count = 1 } });
}

PROPERTY("bpftrace-reads-back", bpftrace_reads_back, 400)
