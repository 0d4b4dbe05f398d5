#include "../support/fuzz.h"
#include "formats/pyroscope/pyroscope.h"

void fuzz(struct span input)
{
	struct profile profile = { 0 };
	struct error error;

	require(pyroscope_parse(input, &profile, &error) == pyroscope_parse(input, NULL, &error));
	fuzz_profile(&profile);
}
