#include "formats/stackprof/marshal.h"
#include "../support/fuzz.h"

void fuzz(struct span input)
{
	if (span_starts(input, MARSHAL_MAGIC))
		fuzz_dump(input);
}
