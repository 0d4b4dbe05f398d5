#include "formats/bpftrace/bpftrace.h"
#include "../support/fuzz.h"

void fuzz(struct span input)
{
	const struct bpftrace_options options = { .user_first = input.size % 2 };

	fuzz_text(input, &bpftrace_format, &options);
	fuzz_messages(input, &bpftrace_format, &options);
}
