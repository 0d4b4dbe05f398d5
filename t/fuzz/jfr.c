#include "formats/jfr/jfr.h"
#include "../support/fuzz.h"

/* One thread and two must give the same stacks, or the same error. */
void fuzz(struct span input)
{
	static const char *events[] = { "cpu", "wall", "lock" };
	const struct jfr_options options = { .lines = input.size % 2, .by_thread = input.size % 3 };
	const struct read_plan plan = { .format = &jfr_format,
		                        .options = &options,
		                        .wanted = { .items = events,
		                                    .count = input.size % 5 ? 0 : 3 } };
	struct buffer alone = { 0 }, shared = { 0 };

	collapse(input, plan, 1, &alone);
	collapse(input, plan, 2, &shared);
	require_same(&alone, &shared);
	buffer_release(&alone);
	buffer_release(&shared);
}
