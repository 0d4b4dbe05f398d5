#include "formats/dtrace/dtrace.h"
#include "../support/fuzz.h"

void fuzz(struct span input)
{
	static const char *const first_records[] = {
		"\n              m`f+0x1\n                1\n",
		"  sh\n              m`f+0x1\n                1\n",
		"\n              m`f+0x1\n                7\n              m`g\n                1\n",
		"\n  m`f+0x1\n                1\n",
		"sh\nm`f+0x1\n1\n",
		("\n              m`f\n\n           value  ------------- Distribution ------------- count\n"
		 "               1 | 0\n\n"),
	};
	const struct dtrace_options options = { 1 + (input.size % 7 == 0), input.size % 3 == 0,
		                                input.size % 5 == 0 };
	struct buffer padded = { 0 };

	/* Notices take the input past the head of a file, which is always read in one piece. */
	buffer_add(&padded, span_of(first_records[input.size / 4 % LENGTH(first_records)]));
	while (input.size % 4 == 0 && padded.size < 128 * KIB)
		buffer_printf(&padded, "dtrace: pid %04000d\n", 0);
	buffer_add(&padded, input);
	fuzz_text(input.size % 4 ? input : buffer_span(&padded), &dtrace_format, &options);
	buffer_release(&padded);
}
