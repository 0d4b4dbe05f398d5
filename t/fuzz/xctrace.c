#include "../support/fuzz.h"
#include "formats/macos/macos.h"

void fuzz(struct span input)
{
	const struct macos_options options = { .by_thread = input.size % 2 };
	struct profile profile = { 0 };

	if (!read_bytes(input, (struct read_plan){ .format = &xctrace_format, .options = &options },
	                &profile))
		profile_release(&profile);
	fuzz_profile(&profile);
}
