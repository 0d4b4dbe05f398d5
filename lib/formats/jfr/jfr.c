/*
 * Workers read a file's chunks side by side. Between indexing a chunk and adding its samples, each
 * takes its turn with what one chunk passes on to the next.
 */
#include "formats/jfr/jfr.h"

#include <inttypes.h>

#include "formats/jfr/memory.h"
#include "formats/jfr/stacks.h"
#include "read/source.h"

/* A chunk that starts further than this from the end of the last is of another recording. */
#define LONGEST_PAUSE 1000000000

#define UNREADABLE                                                                                 \
	"the profiler had not yet written the names for its events; stop or dump the recording first"
#define NOTE_TRUNCATED                                                                             \
	"stacks that lost their root end, now under [truncated] (record with -XX:FlightRecorderOptions:stackdepth=2048)"
#define NOTE_MISSING "events whose stack the profiler failed to write, counted as " EMPTY_STACK_NAME
#define NOTE_LOST                                                                                  \
	"CPU-time samples that the JVM lost (the profile is incomplete; raise their period)"

struct recording {
	/* Guarded by the file's lock. */
	struct jfr_feed feed;
	uint64_t chunks;
	bool is_over;

	/* The rest belongs to the worker whose turn it is. */
	struct turns turns;
	int64_t start; /* of the first chunk, in nanoseconds since 1970 */
	weight end;    /* of the last */
	struct jfr_settings settings;
	struct jfr_memory memory;
};

struct worker {
	struct jfr_chunk chunk;
	uint64_t turn;
	bool is_sound; /* else the cause is in the parser's error */
	struct jfr_settings settings;
	struct jfr_samples samples;
	struct jfr_namer namer;
};

static bool read_chunk(struct parser *parser, struct input *input)
{
	struct recording *recording = parser->file_state;
	struct worker *worker = parser->state;
	struct jfr_bytes *stored = &worker->chunk.stored;

	if (recording->is_over)
		return false;
	recording->feed.input = input;
	worker->is_sound = jfr_feed_take(&recording->feed, stored, &parser->error) ||
	                   FAIL_IN(&parser->error, "at byte %" PRIu64, stored->start);
	if (worker->is_sound && !stored->bytes.size)
		return false;
	recording->is_over = !worker->is_sound;
	worker->turn = recording->chunks++;
	return true;
}

static bool index_chunk(struct parser *parser, struct jfr_chunk *chunk)
{
	if (!jfr_chunk_describe(chunk, &parser->error))
		return false;
	jfr_mark_wanted(chunk, parser->sink.options);
	return jfr_chunk_index(chunk, &parser->error);
}

static bool follow_on(struct parser *parser, struct recording *recording, struct worker *worker)
{
	const struct jfr_bytes *stored = &worker->chunk.stored;

	if (!worker->turn)
		recording->start = stored->start_time;
	if (weight_abs((weight)stored->start_time - recording->end) > LONGEST_PAUSE)
		jfr_memory_release(&recording->memory);
	recording->end = (weight)stored->start_time + stored->duration;
	jfr_settings_update(&recording->settings, &worker->chunk);
	worker->settings = recording->settings;
	if (!jfr_list_samples(&worker->samples, &worker->chunk, &worker->settings, parser))
		return false;
	jfr_memory_correct(&recording->memory, &worker->chunk, &worker->samples);
	return true;
}

/* Returns how many of the samples had a truncated stack. */
static uint64_t add_samples(struct sink *sink, struct worker *worker, int64_t start)
{
	const struct jfr_chunk *chunk = &worker->chunk;
	uint32_t selected = NO_ID;
	uint64_t truncated = 0;

	jfr_namer_start(&worker->namer, chunk, sink);
	for (size_t i = 0; i < worker->samples.list.count; i++) {
		const struct jfr_sample *event = &worker->samples.list.items[i];
		const struct event *series = &worker->samples.series.items[event->series];
		struct jfr_stack stack = jfr_stack_at(&worker->namer, event->trace);
		struct sample sample = { stack.id, 0, NO_TIME, event->value };

		if (event->series != selected)
			sink_select(sink, series->name, &series->unit);
		selected = event->series;
		if (sink_wants_threads(sink))
			sample.thread =
				jfr_thread_at(&worker->namer, event->thread, event->thread_key);
		if (needs_times(sink->options) && event->type->roles[JFR_START])
			sample.time =
				time_of((weight)chunk->stored.start_time - start +
			                jfr_nanoseconds(chunk, (weight)event->ticks -
			                                               chunk->stored.start_ticks));
		truncated += stack.is_truncated;
		sink_add(sink, sample);
	}
	return truncated;
}

static uint64_t count_lost(const struct jfr_chunk *chunk)
{
	const struct jfr_type *type = jfr_type_named(&chunk->metadata, "jdk.CPUTimeSamplesLost");
	struct jfr_record event;
	uint64_t lost = 0;

	for (size_t i = 0; type && i < type->events.count; i++) {
		jfr_event_at(chunk, type, i, &event);
		lost += MIN(jfr_number(&event, JFR_LOST), UINT32_MAX);
	}
	return lost;
}

static size_t parse_chunk(struct parser *parser)
{
	struct recording *recording = parser->file_state;
	struct worker *worker = parser->state;
	struct position position = parser_position(parser, 0);
	bool ok = worker->is_sound && index_chunk(parser, &worker->chunk);
	int64_t start;

	turns_await(&recording->turns, worker->turn);
	/* Only the first fault is reported. */
	ok = !parser->source->is_abandoned &&
	     ((ok && follow_on(parser, recording, worker)) || source_abandon(parser, 0));
	start = recording->start;
	turns_pass(&recording->turns);
	if (!ok)
		return 0;
	if (parser->sink.options->timeline)
		jfr_sort_samples(&worker->samples);
	job_count(&parser->job, position, NOTE_TRUNCATED,
	          add_samples(&parser->sink, worker, start));
	job_count(&parser->job, position, NOTE_MISSING, worker->samples.missing_stacks);
	job_count(&parser->job, position, NOTE_LOST, count_lost(&worker->chunk));
	return 0;
}

static void finish_recording(struct parser *parser)
{
	const struct recording *recording = parser->file_state;
	struct position position = parser_position(parser, 0);

	if (!parser->source->has_records) {
		error_format(&parser->error, "%s",
		             recording->chunks
		                     ? "it has no events with stacks; record with settings=profile"
		                     : "its chunk is unfinished: " UNREADABLE);
		source_abandon(parser, 0);
		return;
	}
	job_count(&parser->job, position, "unfinished chunks, read up to their last flush",
	          recording->feed.unfinished);
	job_count(&parser->job, position, "unfinished chunks left out (" UNREADABLE ")",
	          recording->feed.unreadable);
}

static void release_worker(void *state)
{
	struct worker *worker = state;

	jfr_chunk_release(&worker->chunk);
	ARRAY_RELEASE(worker->samples.series);
	ARRAY_RELEASE(worker->samples.list);
	jfr_namer_release(&worker->namer);
}

static void release_recording(void *state)
{
	struct recording *recording = state;

	jfr_feed_release(&recording->feed);
	jfr_memory_release(&recording->memory);
}

static const struct chunked_format jfr_chunks = {
	.state_size = sizeof(struct worker),
	.file_state_size = sizeof(struct recording),
	.read = read_chunk,
	.parse = parse_chunk,
	.finish_file = finish_recording,
	.release_state = release_worker,
	.release_file_state = release_recording,
};

const struct format jfr_format = {
	.probe = &jfr_probe,
	.chunked = &jfr_chunks,
	.events = &jfr_events,
	.knows = KNOWS_ALL,
};
