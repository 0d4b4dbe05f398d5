/* Reads a file's chunks side by side: each worker takes the next from the feed, and sums it. */
#include <inttypes.h>

#include "formats/jfr/events.h"

#define MOST_NAMED 8
#define UNREADABLE                                                                                 \
	"the profiler had not yet written the names for its events; stop or dump the recording first"

struct worker {
	struct jfr_chunk chunk;
	struct jfr_sums sums;
	struct error error;
	bool failed;
};

struct recording {
	struct parser *parser;
	struct worker *workers;
	unsigned threads;

	pthread_mutex_t mutex; /* guards the rest */
	struct jfr_feed feed;
	uint64_t chunks;
	bool is_over;
};

/* Returns false if there is no chunk for the worker. */
static bool take_chunk(struct recording *recording, struct worker *worker)
{
	bool has_chunk;

	pthread_mutex_lock(&recording->mutex);
	if (!recording->is_over && !worker->failed &&
	    !jfr_feed_take(&recording->feed, &worker->chunk.stored, &worker->error)) {
		error_prepend(&worker->error, "at byte %" PRIu64, worker->chunk.stored.start);
		worker->failed = true;
	}
	recording->is_over |= worker->failed || !worker->chunk.stored.bytes.size;
	has_chunk = !recording->is_over;
	recording->chunks += has_chunk;
	pthread_mutex_unlock(&recording->mutex);
	return has_chunk;
}

/* The first worker has its first chunk already. */
static void work(void *context, unsigned index)
{
	struct recording *recording = context;
	struct worker *worker = &recording->workers[index];

	for (bool has_chunk = !index || take_chunk(recording, worker); has_chunk;
	     has_chunk = take_chunk(recording, worker))
		worker->failed =
			!jfr_sum_chunk(&worker->chunk, recording->parser->options,
		                       recording->parser->wanted, &worker->sums, &worker->error);
	jfr_chunk_release(&worker->chunk);
}

/* Chunks are taken in order, so the earliest fault is among those that were met. */
static bool check_workers(const struct recording *recording, struct error *error)
{
	const struct worker *first = NULL;

	for (unsigned i = 0; i < recording->threads; i++) {
		const struct worker *worker = &recording->workers[i];

		if (worker->failed &&
		    (!first || worker->chunk.stored.start < first->chunk.stored.start))
			first = worker;
	}
	if (first)
		*error = first->error;
	return !first && (recording->chunks || FAIL(error, "its chunk is unfinished: " UNREADABLE));
}

static void note(struct parser *parser, const char *what, uint64_t count)
{
	if (count)
		tally_add(tallies_get(parser->job.notes, span_of(what)), count,
		          parser_position(parser, 0), SPAN(""));
}

/* Hands one event to the driver, which chooses among them. Returns false if the file has none. */
static bool give_event(struct recording *recording, enum jfr_event event, struct jfr_losses *losses)
{
	const struct jfr_event_names *names = &jfr_event_names[event];
	struct unit unit = unit_of(span_of(names->type), span_of(names->unit));
	struct parser *parser = recording->parser;
	uint64_t count = 0;

	for (unsigned i = 0; i < recording->threads; i++)
		count += recording->workers[i].sums.events[event].count;
	if (!count)
		return false;
	parser_select(parser, NULL, span_of(names->name), &unit)->flags |=
		event == JFR_CPU ? EVENT_PREFERRED : 0;
	for (unsigned i = 0; i < recording->threads; i++) {
		struct jfr_sum *sum = &recording->workers[i].sums.events[event];

		parser_take_stacks(parser, &sum->stacks, sum->count);
		losses->truncated += sum->losses.truncated;
		losses->missing += sum->losses.missing;
	}
	return true;
}

static void note_no_samples(struct recording *recording)
{
	struct tallies *others = &recording->workers[0].sums.others;
	struct buffer names = { 0 };

	for (unsigned i = 1; i < recording->threads; i++)
		tallies_absorb(others, &recording->workers[i].sums.others);
	tallies_sort(others);
	for (size_t i = 0; i < MIN(others->list.count, MOST_NAMED); i++)
		buffer_printf(&names, "%s%" PRIu64 " %s", i ? ", " : ", only ",
		              others->list.items[i].count, EXCERPT(others->list.items[i].what));
	job_warn(&recording->parser->job, parser_position(recording->parser, 0),
	         "it has no cpu, wall, alloc or lock events%s%s; record with settings=profile",
	         buffer_string(&names), others->list.count > MOST_NAMED ? " and others" : "");
	buffer_release(&names);
}

static void give_results(struct recording *recording)
{
	struct parser *parser = recording->parser;
	struct jfr_losses kept = { 0 }, left_out = { 0 };
	bool has_event = false;

	for (enum jfr_event event = 0; event < JFR_EVENTS; event++)
		has_event |= give_event(recording, event,
		                        has_event && !parser->wanted->count ? &left_out : &kept);
	if (!has_event)
		note_no_samples(recording);
	note(parser,
	     "stacks that lost their root end (record with -XX:FlightRecorderOptions:stackdepth=2048)",
	     kept.truncated);
	note(parser,
	     "events whose stack the profiler failed to write, counted as " EMPTY_STACK_NAME,
	     kept.missing);
	note(parser, "unfinished chunks, read up to their last flush", recording->feed.unfinished);
	note(parser, "unfinished chunks left out (" UNREADABLE ")", recording->feed.unreadable);
}

static bool load_recording(struct parser *parser, struct input *input, uint64_t *line)
{
	struct recording recording = { .parser = parser,
		                       .threads = MAX(MIN(parser->job.threads, MAX_THREADS), 1),
		                       .mutex = PTHREAD_MUTEX_INITIALIZER,
		                       .feed.input = input };
	bool ok;

	(void)line;
	recording.workers = memory_zeroed(recording.threads, sizeof *recording.workers);
	if (take_chunk(&recording, &recording.workers[0]))
		parallel_run(jfr_feed_has_more(&recording.feed) ? recording.threads : 1, work,
		             &recording);
	if ((ok = check_workers(&recording, &parser->error)))
		give_results(&recording);
	for (unsigned i = 0; i < recording.threads; i++) {
		jfr_chunk_release(&recording.workers[i].chunk);
		jfr_sums_release(&recording.workers[i].sums);
	}
	free(recording.workers);
	jfr_feed_release(&recording.feed);
	return ok;
}

static int closeness(struct span event, struct span wanted)
{
	return span_equal(event, wanted);
}

const struct format jfr_format = {
	.probe = &jfr_probe,
	.defaults = &(const struct jfr_options){ 0 },
	.whole = &(const struct file_format){ .load = load_recording },
	.events = &(const struct event_rules){ .noun = "event", .closeness = closeness },
};
