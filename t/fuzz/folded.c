#include "formats/folded/folded.h"
#include "../support/fuzz.h"
#include "ops/merge.h"

void fuzz(struct span input)
{
	struct output output = memory_output();
	struct buffer wanted = { 0 };
	struct scratch scratch;
	struct merge merge;

	fuzz_text(input, &folded_format, NULL);

	/* What streams as sorted must give the same bytes as what is read whole. */
	scratch_init(&scratch, &input, 1);
	merge_init(&merge, &scratch.job, (struct merge_options){ .sorted = true });
	if (merge_read(&merge, &scratch.error) && merge_write(&merge, &output, &scratch.error)) {
		require(collapse(input, (struct read_plan){ .format = &folded_format }, 1,
		                 &wanted));
		require_same(&output.pending, &wanted);
	}
	merge_release(&merge);
	scratch_release(&scratch);
	buffer_release(&output.pending);
	buffer_release(&wanted);
}
