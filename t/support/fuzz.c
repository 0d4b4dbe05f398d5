#include "fuzz.h"

#include <stdio.h>

#include "formats/folded/folded.h"
#include "formats/stackprof/json_write.h"
#include "formats/stackprof/stackprof.h"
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
	bool is_sorted = profile->order == ORDER_SORTED;

	/* Text whose first name starts with the control bytes of gzip or zstd is taken for that. */
	if (take_folded(profile, &written) && !codec_of(buffer_span(&written))) {
		collapse(buffer_span(&written),
		         (struct read_plan){ .format = &folded_format,
		                             .samples.timeline = !is_sorted },
		         1, &reread);
		require_same(&written, &reread);
	}
	buffer_release(&written);
	buffer_release(&reread);
}

struct sample_options fuzz_options(struct span input, const struct format *format)
{
	bool has_times = format->knows & KNOWS_TIME;

	return (struct sample_options){
		.lines = format->knows & KNOWS_LINE && input.size % 3 == 0,
		.by_thread = format->knows & KNOWS_THREAD && input.size % 2,
		.timeline = format->knows & KNOWS_ORDER && input.size % 5 == 0,
		.weight = input.size % 7 ? WEIGH_AS_USUAL : WEIGH_TIME,
		.step = has_times && input.size % 11 < 2 ? (input.size % 11 ? 1000000 : STEP_AUTO)
		                                         : 0,
		.during = { has_times && input.size % 13 == 0, 1000, INT64_MAX },
	};
}

void fuzz_samples(struct span input, const struct format *format, const void *options)
{
	const struct read_plan plan = { .format = format,
		                        .options = options,
		                        .samples = fuzz_options(input, format) };
	struct profile profile = { 0 };

	if (read_bytes(input, plan, &profile))
		fuzz_profile(&profile);
	profile_release(&profile);
}

void fuzz_text(struct span input, const struct format *format, const void *options)
{
	const struct name_options all = { .no_module = true,
		                          .no_args = true,
		                          .no_templates = true,
		                          .no_lines = true,
		                          .rust = true,
		                          .java = true };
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
		profile_tidy_names(&profile, &all, 0);
	fuzz_profile(&profile);
	if (format->knows)
		fuzz_samples(input, format, options);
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

static bool fold_dump(struct span input, const struct stackprof_options *options,
                      struct profile *profile)
{
	return read_bytes(input,
	                  (struct read_plan){ .format = &stackprof_format, .options = options },
	                  profile);
}

void fuzz_dump(struct span input)
{
	const struct stackprof_options options = { .rules.io = (unsigned)(input.size %
		                                                          (CLEAN_DROP + 1)) };
	const struct stackprof_options as_recorded = { .rules = { .gc = CLEAN_KEEP,
		                                                  .io = CLEAN_KEEP } };
	struct output output = memory_output();
	struct profile profile = { 0 };
	struct dump dump = { 0 };
	const struct stackprof_options keeping = { .rules = options.rules, .kept = &dump };

	fuzz_samples(input, &stackprof_format, &options);
	if (fold_dump(input, &keeping, &profile)) {
		json_write(&dump, &output);
		require(fold_dump(buffer_span(&output.pending), &as_recorded, &profile));
		require(profile_total(&profile) == WEIGHT(dump.recorded));
	}
	profile_release(&profile);
	buffer_release(&output.pending);
	dump_release(&dump);
}
