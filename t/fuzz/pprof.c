#include "../support/fuzz.h"
#include "formats/pprof/encode.h"
#include "formats/pprof/merge.h"
#include "formats/pprof/to_folded.h"
#include "ops/shares.h"

void fuzz(struct span input)
{
	static const struct string_list all_types;
	const struct import_options import = { .lines = true };
	const struct share_options by_site = { .by = BY_SITE };
	const struct span twice[] = { input, input };
	struct pprof_message message = { 0 };
	struct profile profile = { 0 };
	struct arena arena = { 0 };
	struct scratch scratch;
	struct shares shares;
	struct pprof pprof;

	scratch_init(&scratch, twice, 2);
	pprof_init(&pprof);
	if (pprof_merge(&scratch.job, &all_types, &pprof, &scratch.error) &&
	    pprof_encode(&pprof, 1, &message, &scratch.error))
		require(pprof_decode(message.bytes.data, message.bytes.size, &arena,
		                     &scratch.error) != NULL);
	if (shares_read(&shares, "input", &scratch.job, &by_site, &scratch.error))
		require(shares.list.count > 0);
	if (read_profile(&scratch.job,
	                 &(struct read_plan){ .format = &pprof_format, .options = &import },
	                 &profile, &scratch.error))
		fuzz_profile(&profile);
	profile_release(&profile);
	shares_release(&shares);
	pprof_release(&pprof);
	arena_release(&arena);
	buffer_release(&message.bytes);
	scratch_release(&scratch);
}
