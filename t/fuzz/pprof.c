#include "../support/fuzz.h"
#include "formats/pprof/encode.h"
#include "formats/pprof/merge.h"
#include "formats/pprof/mix.h"
#include "formats/pprof/pgo.h"
#include "formats/pprof/to_folded.h"
#include "ops/shares_read.h"
#include "ops/trim_pprof.h"

/* Fills a model in one of the ways that the programs do. */
static bool build(struct scratch *scratch, size_t way, struct pprof *pprof)
{
	const struct trim_rules rules = { .max_nodes = way % 7,
		                          .into_parent = way % 3,
		                          .stub = "[other]" };
	const struct mix_part parts[] = { { "first", job_part(&scratch->job, 0, 1), 3 },
		                          { "second", job_part(&scratch->job, 1, 1), 7 } };
	struct trim_summary summary;

	switch (way % 4) {
	case 0:
		return pprof_merge(&scratch->job, NULL, pprof, &scratch->error);
	case 1:
		return pprof_mix(parts, LENGTH(parts), NULL, pprof, &scratch->error);
	case 2:
		return pprof_trim_for_pgo(&scratch->job, NULL, pprof, &scratch->error);
	default:
		return pprof_trim(&scratch->job, NULL, &rules, pprof, &summary, &scratch->error);
	}
}

static void require_valid_output(struct scratch *scratch, size_t way)
{
	struct pprof_message message = { 0 };
	struct arena arena = { 0 };
	struct pprof pprof;

	pprof_init(&pprof);
	if (build(scratch, way, &pprof) && pprof_encode(&pprof, 1, &message, &scratch->error))
		require(pprof_decode(buffer_span(&message.bytes), &arena, &scratch->error) != NULL);
	pprof_release(&pprof);
	arena_release(&arena);
	buffer_release(&message.bytes);
}

void fuzz(struct span input)
{
	const char *key = "job";
	const struct import_options import = {
		.labels = { .roots = { .items = &key, .count = input.size % 5 == 0 },
		            .lists = input.size % 7 == 0 },
	};
	const struct share_options options = { .by = input.size % 3 ? BY_SITE : BY_CALL,
		                               .plan.others = all_formats };
	const struct span twice[] = { input, input };
	struct profile profile = { 0 };
	struct scratch scratch;
	struct shares shares;

	scratch_init(&scratch, twice, 2);
	require_valid_output(&scratch, input.size);
	if (shares_read(&shares, "input", &scratch.job, &options, &scratch.error))
		require(shares.list.count > 0);
	if (read_profile(&scratch.job,
	                 &(struct read_plan){ .format = &pprof_format,
	                                      .options = &import,
	                                      .samples.lines = input.size % 2 },
	                 &profile, &scratch.error))
		fuzz_profile(&profile);
	profile_release(&profile);
	shares_release(&shares);
	scratch_release(&scratch);
}
