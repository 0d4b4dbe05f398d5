#include "formats/stackprof/fold.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "formats/stackprof/load.h"
#include "profile/names.h"

struct loaded {
	struct dump dump;
	bool ok;
	uint64_t line;
	struct error error;
};

struct folder {
	const struct job *job;
	const struct fold_options *options;
	struct profile *profile;
	struct error *error;
	struct loaded *loaded[MAX_THREADS];

	/* The first dump that has samples sets the unit. */
	const char *first_file;
	struct buffer mode;
	int64_t interval;

	struct interner sites; /* of the dump being added: pairs of a frame and a line */
	struct frames named, stack;
	struct buffer name;
};

static bool check_unit(struct folder *folder, const struct dump *dump, const char *file)
{
	struct span mode = buffer_span(&dump->mode);

	if (!folder->first_file) {
		folder->first_file = file;
		folder->interval = dump->interval.value;
		buffer_set(&folder->mode, mode);
	}
	if (!span_equal(mode, buffer_span(&folder->mode)))
		return FAIL(folder->error,
		            "its mode is %s, but that of %s is %s; clean each mode by itself",
		            EXCERPT(mode), folder->first_file, EXCERPT(buffer_span(&folder->mode)));
	if (!folder->options->by_time && dump->interval.value != folder->interval)
		return FAIL(folder->error,
		            "its interval is %" PRId64 ", but that of %s is %" PRId64
		            ", so their samples cannot be added; use --weight=time",
		            dump->interval.value, folder->first_file, folder->interval);
	return true;
}

/* The deltas are wall time, which says nothing of how long a process was on the CPU. */
static bool uses_deltas(const struct dump *dump)
{
	return !span_equal(buffer_span(&dump->mode), SPAN("cpu")) &&
	       dump->deltas.count == (uint64_t)dump->recorded;
}

static bool check_time(const struct dump *dump, struct error *error)
{
	if (span_equal(buffer_span(&dump->mode), SPAN("object")))
		return FAIL(
			error,
			"its mode is object, which counts allocations and not time; leave out --weight=time");
	return uses_deltas(dump) || dump->interval.value > 0 ||
	       FAIL(error,
	            "it has neither an interval nor a time for each sample; leave out --weight=time");
}

/* `first` is the number of samples before the run. A clock that ran backward gives no time. */
static weight time_of(const struct dump *dump, struct dump_run run, size_t first)
{
	weight time = 0;

	if (!uses_deltas(dump))
		return weight_scale(WEIGHT(run.count), dump->interval.value, 1, ROUND_NEAREST);
	for (size_t i = first; i < first + (size_t)run.count; i++)
		time += WEIGHT(MAX(dump->deltas.items[i], 0));
	return time;
}

/* Where lines were not recorded, a frame has the one where it is defined. */
static uint32_t name_site(struct folder *folder, const struct dump *dump, uint32_t index,
                          uint32_t line)
{
	const uint32_t site[] = { index, line };
	uint32_t id = interner_add_bytes(&folder->sites, site, sizeof site);

	if (id == folder->named.count) {
		const struct dump_frame *frame = &dump->frames.items[index];

		buffer_set(&folder->name, frame->name);
		if (folder->options->lines)
			name_add_source(&folder->name, frame->file,
			                line ? (int32_t)line : frame->line);
		ARRAY_PUSH(folder->named,
		           profile_frame(folder->profile, buffer_span(&folder->name)));
	}
	return folder->named.items[id];
}

static void add_run(struct folder *folder, const struct dump *dump, struct dump_run run,
                    weight value)
{
	struct sequence stack = dump_sequence(dump, run.stack),
			lines = dump_sequence(dump, run.lines);

	ARRAY_RESERVE(folder->stack, stack.count);
	for (size_t i = 0; i < stack.count; i++)
		folder->stack.items[i] =
			lines.count && lines.items[i]
				? name_site(folder, dump, stack.items[i], lines.items[i])
				: folder->named.items[stack.items[i]];
	profile_add(folder->profile, folder->stack.items, stack.count, value);
}

static void add_dump(struct folder *folder, const struct dump *dump)
{
	size_t first = 0;

	/* The sites of no line come first, so that their ids are the frames' indexes. */
	interner_release(&folder->sites);
	folder->named.count = 0;
	for (uint32_t i = 0; i < dump->frames.count; i++)
		name_site(folder, dump, i, 0);
	for (size_t i = 0; i < dump->runs.count; i++) {
		struct dump_run run = dump->runs.items[i];
		weight value =
			folder->options->by_time ? time_of(dump, run, first) : WEIGHT(run.count);

		if (value)
			add_run(folder, dump, run, value);
		first += (size_t)run.count;
	}
	profile_flush(folder->profile);
}

static void load_file(void *context, unsigned worker, size_t file)
{
	struct folder *folder = context;
	struct loaded *loaded = folder->loaded[worker];

	if (!loaded)
		loaded = folder->loaded[worker] = memory_zeroed(1, sizeof *loaded);
	dump_release(&loaded->dump);
	loaded->ok = dump_load(&loaded->dump, folder->job, file,
	                       (struct dump_wants){ .lines = folder->options->lines },
	                       &loaded->line, &loaded->error);
	if (loaded->ok)
		dump_clean(&loaded->dump, &folder->options->rules);
}

static bool fold_file(void *context, unsigned worker, size_t file)
{
	struct folder *folder = context;
	const struct loaded *loaded = folder->loaded[worker];
	const char *name = job_position(folder->job, file, 0).name;

	if (!loaded->ok) {
		*folder->error = loaded->error;
		return job_skip_file(folder->job, file, loaded->line, folder->error);
	}
	if (!loaded->dump.recorded)
		return true;
	if (!check_unit(folder, &loaded->dump, name) ||
	    (folder->options->by_time && !check_time(&loaded->dump, folder->error)))
		return FAIL_IN(folder->error, "%s", name);
	add_dump(folder, &loaded->dump);
	return true;
}

bool stackprof_fold(const struct job *job, const struct fold_options *options,
                    struct profile *profile, struct error *error)
{
	struct folder folder = {
		.job = job, .options = options, .profile = profile, .error = error
	};
	struct pipeline pipeline = { .count = job->files.count,
		                     .prepare = load_file,
		                     .deliver = fold_file,
		                     .context = &folder };
	bool ok = job_run(job, pipeline);

	for (size_t i = 0; i < MAX_THREADS; i++) {
		if (folder.loaded[i])
			dump_release(&folder.loaded[i]->dump);
		free(folder.loaded[i]);
	}
	buffer_release(&folder.mode);
	interner_release(&folder.sites);
	ARRAY_RELEASE(folder.named);
	ARRAY_RELEASE(folder.stack);
	buffer_release(&folder.name);
	return ok;
}
