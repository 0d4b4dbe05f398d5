#include "fuzz.h"

#include <stdio.h>

#include "formats/folded/folded.h"
#include "formats/stackprof/fold.h"
#include "formats/stackprof/json_write.h"
#include "io/codec.h"
#include "profile/names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct span){ size ? (const char *)data : "", size });
	return 0;
}

void require(bool condition)
{
	if (!condition)
		abort();
}

void require_same(struct buffer *a, struct buffer *b)
{
	if (span_equal(buffer_span(a), buffer_span(b)))
		return;
	(void)fprintf(stderr, "--- one\n%.999s\n--- other\n%.999s\n", buffer_string(a),
	              buffer_string(b));
	abort();
}

void fuzz_profile(struct profile *profile)
{
	struct buffer written = { 0 }, reread = { 0 };

	/* Text whose first name starts with the control bytes of gzip or zstd is taken for that. */
	if (take_folded(profile, &written) && !codec_of(buffer_span(&written))) {
		collapse(buffer_span(&written), (struct read_plan){ .format = &folded_format }, 1,
		         &reread);
		require_same(&written, &reread);
	}
	buffer_release(&written);
	buffer_release(&reread);
}

void fuzz_text(struct span input, const struct format *format, const void *options)
{
	const struct name_options all = {
		.no_module = true, .no_args = true, .no_templates = true, .rust = true, .java = true
	};
	struct read_plan plan = { .format = format, .options = options };
	struct buffer whole = { 0 }, cut = { 0 };
	struct profile profile = { 0 };
	struct scratch scratch;
	bool ok = collapse(input, plan, 1, &whole);

	plan.chunk_size = 1 + input.size % 97;
	if (collapse(input, plan, 1, &cut) || ok)
		require_same(&whole, &cut);
	buffer_release(&whole);
	buffer_release(&cut);

	scratch_init(&scratch, &input, 1);
	scratch.job.lenient = true;
	ok = read_profile(&scratch.job, &plan, &profile, &scratch.error);
	scratch_release(&scratch);
	if (!ok)
		profile_release(&profile);
	if (input.size % 2)
		profile_tidy_names(&profile, &all);
	fuzz_profile(&profile);
}

void fuzz_messages(struct span input, const struct format *format, const void *options)
{
	struct read_plan plan = { .format = format, .options = options };
	struct buffer whole = { 0 }, cut = { 0 };

	if (!collapse(input, plan, 1, &whole)) {
		plan.chunk_size = 1 + input.size % 89;
		require(!collapse(input, plan, 1, &cut));
		require_same(&whole, &cut);
	}
	buffer_release(&whole);
	buffer_release(&cut);
}

static bool fold_dump(struct span input, const struct fold_options *options,
                      struct profile *profile)
{
	return read_bytes(input,
	                  (struct read_plan){ .format = &stackprof_format, .options = options },
	                  profile);
}

void fuzz_dump(struct span input)
{
	const struct fold_options options = { .rules.io = (unsigned)(input.size % (CLEAN_DROP + 1)),
		                              .by_time = input.size % 3,
		                              .lines = true };
	const struct fold_options as_recorded = { .rules = { .gc = CLEAN_KEEP, .io = CLEAN_KEEP } };
	struct output output = memory_output();
	struct profile profile = { 0 };
	struct dump dump = { 0 };
	const struct fold_options keeping = { .rules = options.rules, .kept = &dump };

	fold_dump(input, &options, &profile);
	fuzz_profile(&profile);
	if (fold_dump(input, &keeping, &profile)) {
		json_write(&dump, &output);
		require(fold_dump(buffer_span(&output.pending), &as_recorded, &profile));
		require(profile_total(&profile) == WEIGHT(dump.recorded));
	}
	profile_release(&profile);
	buffer_release(&output.pending);
	dump_release(&dump);
}
