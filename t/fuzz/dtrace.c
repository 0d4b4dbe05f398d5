#include "formats/dtrace/dtrace.h"
#include "../support/fuzz.h"

void fuzz(struct span input)
{
	const struct dtrace_options options = { 1 + (input.size % 7 == 0), input.size % 3 == 0,
		                                input.size % 5 == 0 };
	struct buffer padded = { 0 };

	/* Notices take the input past the start of a file, which is always read in one piece. */
	buffer_add(&padded, SPAN("\n  m`f\n                1\n"));
	while (padded.size < 64 * KIB)
		buffer_printf(&padded, "dtrace: %1000s\n", "");
	buffer_add(&padded, input);
	fuzz_text(input.size % 4 ? input : buffer_span(&padded), &dtrace_format, &options);
	buffer_release(&padded);
}
