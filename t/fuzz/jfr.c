#include "formats/jfr/jfr.h"
#include "../support/fuzz.h"

/* One thread and two must give the same stacks, or the same error. */
void fuzz(struct span input)
{
	static const char *events[] = { "cpu", "wall", "lock" };
	struct read_plan plan = { .format = &jfr_format,
		                  .samples = fuzz_options(input, &jfr_format) };
	struct buffer alone = { 0 }, shared = { 0 };

	plan.samples.types =
		(struct string_list){ .items = events, .count = input.size % 17 ? 0 : 3 };
	collapse(input, plan, 1, &alone);
	collapse(input, plan, 2, &shared);
	require_same(&alone, &shared);
	buffer_release(&alone);
	buffer_release(&shared);
}
