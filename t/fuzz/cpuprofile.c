#include "../support/fuzz.h"
#include "formats/v8/v8.h"

void fuzz(struct span input)
{
	const struct v8_options options = { .by_time = input.size % 2, .lines = input.size % 3 };
	struct profile profile = { .keeps_order = input.size % 5 == 0 }, sum = { 0 };

	/* Only sorted text reads back the same. */
	if (read_bytes(input, (struct read_plan){ .format = &v8_format, .options = &options },
	               &profile))
		profile_add_all(&sum, &profile);
	profile_release(&profile);
	fuzz_profile(&sum);
}
