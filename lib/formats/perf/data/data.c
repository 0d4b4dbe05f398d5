/*
 * Reads perf.data. Under the file's lock, a worker follows the records until it has a batch of
 * samples. It then finds and names their stacks beside the other workers.
 */
#include <errno.h>
#include <sys/stat.h>

#include "formats/perf/data/advice.h"
#include "formats/perf/data/backlog.h"
#include "formats/perf/data/container.h"
#include "formats/perf/event.h"
#include "read/source.h"

#define NOTE_UNFINISHED                                                                            \
	"it is unfinished, since perf was killed or is still running; its last samples may be missing"
#define NOTE_CUT "it ends inside a record, so it is incomplete; perf may have been killed"
#define NOTE_LOST "samples that perf lost (the profile is incomplete; raise --mmap-pages)"
#define NOTE_STRAYS "samples of no known event, left out"

/* What one worker has for one recording. */
struct share {
	struct sample_batch batch;
	struct backlog backlog;
	enum processor processor;
	uint64_t start;
};

struct recording {
	bool is_open;
	struct container container;
	struct metadata metadata;
	struct modules modules;
	struct feed feed;
	ARRAY(struct share *) shares;
};

struct worker {
	struct store *store; /* for the recordings that this worker opens */
	struct share *share;
};

static bool check_root(const char *root, struct error *error)
{
	struct stat status;

	errno = ENOTDIR;
	return !root || (stat(root, &status) == 0 && S_ISDIR(status.st_mode)) ||
	       fail_system(error, errno) || FAIL_IN(error, "--symfs %s", root);
}

static bool open_recording(struct parser *parser, struct input *input)
{
	const struct sample_options *options = parser->sink.options;
	struct recording *recording = parser->file_state;
	struct modules *modules = &recording->modules;
	struct container *container = &recording->container;
	struct worker *worker = parser->state;

	if (!worker->store)
		worker->store = store_new(options->symfs,
		                          (struct detail){ !options->no_inline, options->lines });
	recording->is_open = true;
	metadata_init(&recording->metadata);
	*modules = (struct modules){ .metadata = &recording->metadata,
		                     .store = store_share(worker->store),
		                     .root = options->symfs };
	if (!libdw_load(&parser->error) || !check_root(options->symfs, &parser->error) ||
	    (options->kallsyms && !(modules->kallsyms = store_kallsyms(
					    modules->store, options->kallsyms, &parser->error)))) {
		parser_fail(parser, 0);
		return false;
	}
	if (!container_open(container, &parser->job.files.paths[parser->file], input,
	                    &recording->metadata, &parser->error))
		return source_abandon(parser, 0);
	modules->time = container->time;
	feed_init(&recording->feed, modules, container->origins.items, container->origins.count);
	return true;
}

/* The first chunk is empty, so that other workers have started before any names are read. */
static bool read_batch(struct parser *parser, struct input *input)
{
	struct recording *recording = parser->file_state;
	struct worker *worker = parser->state;
	struct share *share = worker->share;

	if (!recording->is_open)
		return open_recording(parser, input);
	if (!share) {
		share = worker->share = memory_zeroed(1, sizeof *share);
		backlog_init(&share->backlog, &recording->modules);
		ARRAY_PUSH(recording->shares, share);
	}
	if (!feed_next(&recording->feed, &share->batch, &parser->error))
		return source_abandon(parser, 0);
	share->processor = recorded_processor(&recording->metadata);
	share->start = recording->feed.start;
	for (size_t i = 0; share->processor == PROCESSOR_OTHER && i < share->batch.samples.count;
	     i++)
		if (sample_needs_unwinding(&share->batch.samples.items[i].fields)) {
			error_format(
				&parser->error,
				"its stacks can be unwound only for x86 and arm64; read it with perf script | perf2folded");
			return source_abandon(parser, 0);
		}
	return share->batch.samples.count != 0;
}

static size_t parse_batch(struct parser *parser)
{
	struct share *share = ((struct worker *)parser->state)->share;

	if (share) {
		backlog_add(&share->backlog, &share->batch, share->processor, share->start);
		backlog_drain(&share->backlog, parser, false);
	}
	return 0;
}

static void leave_recording(struct parser *parser)
{
	struct worker *worker = parser->state;

	if (worker->share && !parser->failed && !parser->source->is_abandoned)
		backlog_drain(&worker->share->backlog, parser, true);
	worker->share = NULL;
}

static void release_shares(struct recording *recording)
{
	for (size_t i = 0; i < recording->shares.count; i++) {
		sample_batch_release(&recording->shares.items[i]->batch);
		backlog_release(&recording->shares.items[i]->backlog);
		free(recording->shares.items[i]);
	}
	ARRAY_RELEASE(recording->shares);
}

static void finish_recording(struct parser *parser)
{
	struct recording *recording = parser->file_state;
	const struct feed *feed = &recording->feed;
	struct position position = parser_position(parser, 0);
	uint64_t ends[STACK_END_COUNT] = { 0 };

	if (recording->container.is_unfinished || feed->sorter.was_cut)
		job_warn(&parser->job, position, "%s",
		         recording->container.is_unfinished ? NOTE_UNFINISHED : NOTE_CUT);
	/* Both kinds of record may tell of the same loss. */
	job_count(&parser->job, position, NOTE_LOST, MAX(feed->lost_records, feed->lost_samples));
	job_count(&parser->job, position, NOTE_STRAYS, feed->strays);
	if (!parser->source->has_records) {
		error_format(
			&parser->error,
			"it has no samples; record for longer or at a higher rate (--allow-empty accepts empty input)");
		if (!parser->job.allows_empty)
			source_abandon(parser, 0);
		return;
	}
	for (size_t i = 0; i < recording->shares.count; i++)
		for (size_t end = 0; end < STACK_END_COUNT; end++)
			ends[end] += recording->shares.items[i]->backlog.ends[end];
	release_shares(recording);
	advise_on_stacks(parser, ends);
	advise_on_names(parser, &recording->modules, ends);
}

static void release_worker(void *state)
{
	struct worker *worker = state;

	store_release(worker->store);
	worker->store = NULL;
}

static void release_recording(void *state)
{
	struct recording *recording = state;

	release_shares(recording);
	feed_release(&recording->feed);
	modules_release(&recording->modules);
	store_release(recording->modules.store);
	metadata_release(&recording->metadata);
	container_release(&recording->container);
}

static const struct chunked_format perf_data_chunks = {
	.state_size = sizeof(struct worker),
	.file_state_size = sizeof(struct recording),
	.read = read_batch,
	.parse = parse_batch,
	.leave_file = leave_recording,
	.finish_file = finish_recording,
	.release_state = release_worker,
	.release_file_state = release_recording,
};

const struct format perf_data_format = {
	.probe = &perf_data_probe,
	.defaults = &(const struct perf_options){ 0 },
	.chunked = &perf_data_chunks,
	.events = &perf_events,
	.knows = KNOWS_ALL | KNOWS_ADDRESS,
	.remedy =
		"lines need a program built with -g, and times a recording without --no-timestamp",
};
