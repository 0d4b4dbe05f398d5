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
	*run = (struct run){ .file = SIZE_MAX,
		             .fd = merge->spill.fd,
		             .offset = merge->spill.written };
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

/* Writes the profile as a run and empties it. May run on several threads. */
static bool spill(struct merge *merge, struct profile *profile, struct error *error)
{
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
	if (ok)
		folded_write(profile, &merge->spill);
	ok = ok && end_run(merge, run, error);
	pthread_mutex_unlock(&merge->mutex);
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
	struct folded_options options = { .label_files = merge->options.label_files };
	struct read_plan plan = { .format = &folded_format,
		                  .options = &options,
		                  .relieve = spill_if_large,
		                  .relief_context = merge };

	return read_text(merge->job, &plan, &merge->profile, error);
}

/* Merges runs from the front of the queue onto its end, until one pass can take them all. */
static bool reduce_runs(struct merge *merge, struct error *error)
{
	struct sorted_merge partial = { .job = merge->job,
		                        .label_files = merge->options.label_files };
	size_t first = 0;

	for (;;) {
		size_t left = merge->runs.count - first;
		size_t most = merge->runs.items[first].file != SIZE_MAX ? MOST_FILES : MOST_PARTS;
		struct run run;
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

static bool merge_runs(const struct merge *merge, struct output *output, struct error *error)
{
	struct sorted_merge final = { .job = merge->job,
		                      .label_files = merge->options.label_files,
		                      .is_final = true };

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
	struct sorted_merge scaled = { .job = input->job,
		                       .numerator = merge->options.normalize,
		                       .denominator = input->total };
	struct run run;
	bool ok;

	if (!input->runs.count) {
		if (!profile_normalize(&input->profile, merge->options.normalize, error))
			return job_skip(merge->job, position, error);
		profile_add_all(&merge->profile, &input->profile);
		return spill_if_large(merge, &merge->profile, 2, error);
	}
	if (!input->total)
		return fail_zero_total(error) || job_skip(merge->job, position, error);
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

	options.max_memory = memory_limit(merge) / 2 + 1;
	for (size_t file = 0; ok && file < merge->job->files.count; file++) {
		struct job job = job_part(merge->job, file, 1);
		struct merge input;

		merge_init(&input, &job, options);
		ok = read_files(&input, error) && settle(&input, error) &&
		     add_normalized(merge, &input, error);
		merge_release(&input);
	}
	return ok;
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
	for (size_t file = 0; file < merge->job->files.count; file++)
		ARRAY_PUSH(merge->runs, (struct run){ .file = file });
	return !merge->runs.count || reduce_runs(merge, error);
}

bool merge_write(struct merge *merge, struct output *output, struct error *error)
{
	if (merge->runs.count)
		return merge_runs(merge, output, error);
	folded_write(&merge->profile, output);
	return true;
}

void merge_release(struct merge *merge)
{
	if (merge->spill.name)
		(void)close(merge->spill.fd);
	buffer_release(&merge->spill.pending);
	ARRAY_RELEASE(merge->runs);
	profile_release(&merge->profile);
}
