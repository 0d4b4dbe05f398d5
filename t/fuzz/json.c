#include "../support/fuzz.h"
#include "stackprof/marshal.h"

void fuzz(struct span input)
{
	if (!span_starts(input, MARSHAL_MAGIC))
		fuzz_dump(input);
}
