#include "ops/merge.h"

#include <errno.h>
#include <unistd.h>

#include "base/system.h"
#include "formats/folded/folded.h"
#include "io/temporary.h"
#include "profile/order.h"
#include "read/reader.h"

/* Runs merged at once: files cost a descriptor each, and every run some buffers. */
#define MOST_FILES 48
#define SPARE_DESCRIPTORS 8
#define MOST_PARTS 256
#define MEMORY_PER_RUN (256 * KIB)
/* A profile smaller than this is not worth asking the system for its limits. */
#define SMALL_PROFILE (2 * MIB)

static uint64_t memory_limit(struct merge *merge)
{
	if (!merge->limit)
		merge->limit =
			merge->options.max_memory ? merge->options.max_memory : system_memory() / 2;
	return merge->limit;
}

static bool fail_to_spill(int cause, struct error *error)
{
	return FAIL(error,
	            "cannot write a temporary file in %s: %s; set TMPDIR to a directory with room",
	            temporary_directory(), strerror(cause));
}

/* Starts a run at the end of the temporary file. */
static bool start_run(struct merge *merge, struct run *run, struct error *error)
{
	if (!merge->spill.name) {
		int fd = temporary_open_unnamed();

		if (fd < 0)
			return fail_to_spill(errno, error);
		output_attach(&merge->spill, fd, "a temporary file");
	}
	*run = (struct run){
		.file = SIZE_MAX, .factor = 1, .fd = merge->spill.fd, .offset = merge->spill.written
	};
	return true;
}

static bool end_run(struct merge *merge, struct run run, struct error *error)
{
	if (!output_flush(&merge->spill))
		return fail_to_spill(merge->spill.failure, error);
	run.size = merge->spill.written - run.offset;
	ARRAY_PUSH(merge->runs, run);
	return true;
}

static bool write_run(struct merge *merge, struct profile *profile, struct error *error)
{
	uint32_t series = profile->stacks.items[0]->series;
	weight total = 0, size = 0;
	struct run run;
	bool ok;

	profile_sort_partial(profile);
	for (size_t i = 0; i < profile->stacks.count; i++) {
		weight value = profile_stack(profile, i)->value;

		weight_add(&total, value);
		weight_add(&size, weight_abs(value));
	}
	pthread_mutex_lock(&merge->mutex);
	weight_add(&merge->total, total);
	weight_add(&merge->spilled, MIN(size, WEIGHT_CEILING));
	ok = start_run(merge, &run, error);
	if (ok) {
		run.series = series;
		folded_write(profile, &merge->spill);
	}
	ok = ok && end_run(merge, run, error);
	pthread_mutex_unlock(&merge->mutex);
	return ok;
}

/* Writes a run for each series of the profile, and empties it. May run on several threads. */
static bool spill(struct merge *merge, struct profile *profile, struct error *error)
{
	ARRAY(struct stack *) later = { 0 };
	bool ok = true;

	while (ok && profile->stacks.count) {
		struct stack **stacks = profile->stacks.items;
		size_t kept = 1;

		for (size_t i = 1; i < profile->stacks.count; i++)
			if (profile_stack(profile, i)->series == stacks[0]->series)
				stacks[kept++] = stacks[i];
			else
				ARRAY_PUSH(later, stacks[i]);
		profile->stacks.count = kept;
		ok = write_run(merge, profile, error);
		for (profile->stacks.count = 0; later.count;)
			stacks[profile->stacks.count++] = later.items[--later.count];
	}
	ARRAY_RELEASE(later);
	profile_release(profile);
	return ok;
}

static bool spill_if_large(void *context, struct profile *profile, unsigned workers,
                           struct error *error)
{
	struct merge *merge = context;
	size_t used = profile_memory(profile);

	if (used < SMALL_PROFILE && !merge->options.max_memory)
		return true;
	return used <= memory_limit(merge) / workers || !profile->stacks.count ||
	       spill(merge, profile, error);
}

static bool read_files(struct merge *merge, struct error *error)
{
	struct factors factors = { 0 };
	struct read_plan plan = { .format = &folded_format,
		                  .samples.label_files = merge->options.label_files,
		                  .spill = spill_if_large,
		                  .spill_context = merge,
		                  .factors = &factors };
	bool ok = read_profile(merge->job, &plan, &merge->profile, error);

	merge->unit = merge->profile.unit;
	merge->had_no_input = merge->profile.had_no_input;
	for (size_t i = 0; ok && i < merge->runs.count; i++) {
		struct run *run = &merge->runs.items[i];

		if ((run->factor = factors.items[run->series]) != 1)
			merge->spilled = WEIGHT_CEILING;
	}
	ARRAY_RELEASE(factors);
	return ok;
}

static struct sorted_merge pass_of(struct merge *merge, struct run *part)
{
	return (struct sorted_merge){ .job = merge->job,
		                      .inputs = merge->inputs.contents.job ? &merge->inputs : NULL,
		                      .label_files = merge->options.label_files,
		                      .part = part,
		                      .unit = merge->unit };
}

/* Merges runs from the front of the queue onto its end, until one pass can take them all. */
static bool reduce_runs(struct merge *merge, struct error *error)
{
	unsigned descriptors = MAX(system_descriptors(), SPARE_DESCRIPTORS + 2) - SPARE_DESCRIPTORS;
	size_t first = 0;

	for (;;) {
		size_t left = merge->runs.count - first;
		size_t most = merge->runs.items[first].file != SIZE_MAX
		                      ? MIN(descriptors, MOST_FILES)
		                      : MOST_PARTS;
		struct run run;
		struct sorted_merge partial = pass_of(merge, &run);
		bool ok;

		if (merge->options.max_memory || left > MOST_FILES)
			most = MIN(most, MAX(memory_limit(merge) / MEMORY_PER_RUN, 2));
		if (left <= most)
			break;
		most = MIN(most, left - most + 1);
		if (!start_run(merge, &run, error))
			return false;
		ok = sorted_merge(&partial, merge->runs.items + first, most, &merge->spill, error);
		if (!end_run(merge, run, error) || !ok)
			return false;
		first += most;
	}
	merge->runs.count -= first;
	memmove(merge->runs.items, merge->runs.items + first,
	        merge->runs.count * sizeof(struct run));
	return true;
}

static bool merge_runs(struct merge *merge, struct output *output, struct error *error)
{
	struct sorted_merge final = pass_of(merge, NULL);

	return sorted_merge(&final, merge->runs.items, merge->runs.count, output, error);
}

/* Brings what has been read to one sorted profile, or to few runs that are known to merge. */
static bool settle(struct merge *merge, struct error *error)
{
	if (!merge->runs.count)
		return profile_sort(&merge->profile, error) || job_blame(merge->job, error);
	return spill(merge, &merge->profile, error) && reduce_runs(merge, error) &&
	       (weight_fits(merge->spilled) || merge_runs(merge, NULL, error));
}

/* One input may itself be too large for memory; then it is scaled as it streams from its runs. */
static bool add_normalized(struct merge *merge, struct merge *input, struct error *error)
{
	const struct position position = job_position(input->job, 0, 0);
	struct run run;
	struct sorted_merge scaled = { .job = input->job,
		                       .part = &run,
		                       .numerator = merge->options.normalize,
		                       .denominator = input->total };
	bool ok;

	if (!input->runs.count) {
		if (!profile_normalize(&input->profile, merge->options.normalize, error))
			return job_skip(merge->job, position, error);
		merge->had_no_input &= input->had_no_input;
		profile_add_all(&merge->profile, &input->profile);
		return spill_if_large(merge, &merge->profile, 2, error);
	}
	if (!input->total)
		return fail_zero_total(error) || job_skip(merge->job, position, error);
	merge->had_no_input = false;
	merge->spilled = WEIGHT_CEILING;
	if (!start_run(merge, &run, error))
		return false;
	ok = sorted_merge(&scaled, input->runs.items, input->runs.count, &merge->spill, error);
	return end_run(merge, run, error) && ok;
}

static bool read_normalized(struct merge *merge, struct error *error)
{
	struct merge_options options = merge->options;
	bool ok = true;

	merge->had_no_input = true;
	options.max_memory = memory_limit(merge) / 2 + 1;
	for (size_t file = 0; ok && file < merge->job->files.count; file++) {
		struct job job = job_part(merge->job, file, 1);
		struct merge input;

		job.allows_empty = true;
		merge_init(&input, &job, options);
		ok = read_files(&input, error) && settle(&input, error) &&
		     add_normalized(merge, &input, error);
		merge_release(&input);
	}
	return ok && (!merge->had_no_input || job_accept_no_input(merge->job, error));
}

void merge_init(struct merge *merge, const struct job *job, struct merge_options options)
{
	*merge = (struct merge){ .job = job,
		                 .options = options,
		                 .profile.threads = job->threads,
		                 .mutex = PTHREAD_MUTEX_INITIALIZER };
}

bool merge_read(struct merge *merge, struct error *error)
{
	/* Scaling needs each input's total first, so it cannot stream. */
	if (merge->options.normalize)
		return read_normalized(merge, error) && settle(merge, error);
	if (!merge->options.sorted)
		return read_files(merge, error) && settle(merge, error);
	contents_init(&merge->inputs.contents, merge->job);
	for (size_t file = 0; file < merge->job->files.count; file++)
		ARRAY_PUSH(merge->runs, (struct run){ .file = file });
	merge->had_no_input = !merge->runs.count;
	return merge->runs.count ? reduce_runs(merge, error)
	                         : job_accept_no_input(merge->job, error);
}

bool merge_write(struct merge *merge, struct output *output, struct error *error)
{
	if (merge->runs.count)
		return merge_runs(merge, output, error);
	merge->profile.unit = merge->unit;
	merge->profile.had_no_input = merge->had_no_input;
	folded_write(&merge->profile, output);
	return true;
}

void merge_release(struct merge *merge)
{
	if (merge->spill.name)
		(void)close(merge->spill.fd);
	buffer_release(&merge->spill.pending);
	contents_release(&merge->inputs.contents);
	ARRAY_RELEASE(merge->runs);
	profile_release(&merge->profile);
}
