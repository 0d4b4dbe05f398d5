#include "../support/fuzz.h"
#include "formats/table.h"

void fuzz(struct span input)
{
	fuzz_samples(input, &threads_format, NULL);
}
