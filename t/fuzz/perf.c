#include "formats/perf/perf.h"
#include "../support/fuzz.h"

void fuzz(struct span input)
{
	const struct perf_options options = { .pid = input.size % 3 == 0,
		                              .tid = input.size % 5 == 0,
		                              .modules = input.size % 2,
		                              .kernel = true,
		                              .jit = true };

	fuzz_text(input, &perf_format, &options);
	fuzz_messages(input, &perf_format, &options);
}
