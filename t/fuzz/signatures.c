#include "formats/pprof/signatures.h"
#include "../support/fuzz.h"

void fuzz(struct span input)
{
	struct signatures signatures = { 0 };
	struct error error;

	if (signatures_parse(&signatures, input, "rules", &error))
		for (size_t i = 0; i < signatures.by_prefix.count; i++)
			require(signatures_for_function(&signatures,
			                                signatures.by_prefix.items[i].prefix) > 0);
	signatures_release(&signatures);
}
