#include "../support/fuzz.h"
#include "formats/perf/perf.h"

/*
 * One thread and two must give the same stacks, or the same error. Below the root there is nothing
 * that a recording could name but the small binaries of the tests.
 */
void fuzz(struct span input)
{
	struct read_plan plan = { .format = &perf_data_format,
		                  .samples = fuzz_options(input, &perf_data_format) };
	struct buffer alone = { 0 }, shared = { 0 };

	plan.samples.symfs = "t/data/native";
	collapse(input, plan, 1, &alone);
	collapse(input, plan, 2, &shared);
	require_same(&alone, &shared);
	buffer_release(&alone);
	buffer_release(&shared);
}
