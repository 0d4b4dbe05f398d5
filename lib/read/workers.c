#include "read/workers.h"

#include "read/source.h"

/* The first worker reads this many chunks alone, so that small inputs start no threads. */
#define CHUNKS_ALONE 4
/* Opening a file counts as much as reading this part of a chunk. */
#define FILES_PER_CHUNK 16
/* A format of whole files takes about this many times as long for each stored byte. */
#define WHOLE_FILE_COST 16

/* Every worker could otherwise end up with room for the longest record. */
#define LARGEST_ROOM_KEPT (16 * MIB)

struct task {
	struct source source;
	pthread_mutex_t mutex; /* guards the source, and the file state during open chunks */
	atomic_bool is_exhausted;
	unsigned users; /* guarded by the reading's mutex */
};

/* What a format keeps from one file to the next. */
struct format_state {
	const struct format *format;
	const void *options;
	void *state;
};

struct format_states {
	struct format_state *items;
	size_t count, capacity;
};

struct worker {
	struct parser parser;
	struct profile profile;
	struct notes notes;
	struct format_states states;
	struct buffer room;
	struct task *task;
	size_t bytes;
};

struct reading {
	const struct job *job;
	const struct read_plan *plan;
	enum pass pass;
	struct contents *contents;
	size_t chunk_size;
	unsigned threads;
	atomic_size_t failed_file; /* the earliest so far; nothing after it matters */
	struct worker *workers[MAX_THREADS];
	struct format_states shared; /* belongs to the worker whose turn it is */

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t passed;
	size_t next_file;
	struct task *tasks[MAX_THREADS]; /* by worker */
};

static void *state_of(struct format_states *states, const struct source *source, size_t size)
{
	for (size_t i = 0; i < states->count; i++)
		if (states->items[i].format == source->format)
			return states->items[i].state;
	ARRAY_PUSH(*states, (struct format_state){ source->format, source->options,
	                                           memory_zeroed(1, size) });
	return ARRAY_LAST(*states).state;
}

static void release_states(struct format_states *states, bool are_shared)
{
	for (size_t i = 0; i < states->count; i++) {
		const struct format *format = states->items[i].format;
		void (*release)(void *) = format->chunked ? format->chunked->release_state
		                          : are_shared    ? format->whole->release_shared
		                                          : format->whole->release_state;

		if (release)
			release(states->items[i].state);
		free(states->items[i].state);
	}
	ARRAY_RELEASE(*states);
}

static struct worker *worker_new(const struct reading *reading)
{
	struct worker *worker = memory_zeroed(1, sizeof *worker);
	struct parser *parser = &worker->parser;

	parser->profile = &worker->profile;
	sink_init(&parser->sink, parser->profile, &reading->plan->samples, reading->contents);
	parser->job = *reading->job;
	parser->job.notes = &worker->notes;
	/* Several files are read side by side instead. */
	parser->job.threads /= (unsigned)MAX(MIN(reading->threads, reading->job->files.count), 1);
	return worker;
}

static struct task *task_new(const struct reading *reading, size_t file)
{
	struct task *task = memory_alloc(1, sizeof *task);

	*task = (struct task){ .mutex = PTHREAD_MUTEX_INITIALIZER };
	source_init(&task->source, file, reading->chunk_size);
	task->is_exhausted =
		reading->pass == READ_AGAIN && reading->job->files.paths[file].is_stream;
	return task;
}

static struct task *least_helped(const struct reading *reading)
{
	struct task *best = NULL;

	for (unsigned i = 0; i < reading->threads; i++) {
		struct task *task = reading->tasks[i];

		if (task && !task->is_exhausted && (!best || task->users < best->users))
			best = task;
	}
	return best;
}

/* Gives the worker a file to read. Returns NULL if there is none. */
static struct task *join_task(struct reading *reading, unsigned index)
{
	struct worker *worker = reading->workers[index];
	struct task *task;

	parallel_lock(&reading->mutex);
	if (reading->next_file < MIN(reading->job->files.count, reading->failed_file))
		task = task_new(reading, reading->next_file++);
	else
		task = least_helped(reading);
	if (task)
		task->users++;
	reading->tasks[index] = worker->task = task;
	pthread_mutex_unlock(&reading->mutex);
	worker->bytes += reading->chunk_size / FILES_PER_CHUNK;
	return task;
}

static void note_failure(struct reading *reading, const struct parser *parser)
{
	if (parser->failed)
		reading->failed_file = MIN(reading->failed_file, parser->file);
}

static void flush_sink(struct parser *parser)
{
	const struct format *format = parser->source->format;

	if (parser->failed || parser->source->is_abandoned)
		sink_discard(&parser->sink);
	else if (sink_flush(&parser->sink, &parser->error))
		return;
	else if (format->whole && !format->whole->emit)
		source_abandon(parser, 0);
	else
		parser_fail(parser, 0);
}

static void leave_task(struct reading *reading, unsigned index)
{
	struct worker *worker = reading->workers[index];
	struct task *task = worker->task;
	bool is_last_user;

	flush_sink(&worker->parser);
	parallel_lock(&reading->mutex);
	reading->tasks[index] = worker->task = NULL;
	is_last_user = --task->users == 0;
	note_failure(reading, &worker->parser);
	pthread_cond_broadcast(&reading->passed);
	pthread_mutex_unlock(&reading->mutex);
	if (!is_last_user)
		return;
	if (reading->failed_file > task->source.file)
		source_finish(&worker->parser);
	if (worker->parser.failed) {
		parallel_lock(&reading->mutex);
		note_failure(reading, &worker->parser);
		pthread_mutex_unlock(&reading->mutex);
	}
	source_release(&task->source);
	free(task);
}

/* Waits until no worker is on an earlier file. Returns false if one of those failed. */
static bool await_turn(struct reading *reading, size_t file)
{
	parallel_lock(&reading->mutex);
	for (unsigned i = 0; i < reading->threads;) {
		if (reading->tasks[i] && reading->tasks[i]->source.file < file) {
			pthread_cond_wait(&reading->passed, &reading->mutex);
			i = 0;
		} else {
			i++;
		}
	}
	pthread_mutex_unlock(&reading->mutex);
	return reading->failed_file > file;
}

/*
 * A file shares its series only if its stacks cannot turn out to be unwanted alone, or if it can
 * then be read again. A binary file in chunks is found to be bad only after some are added.
 */
static void start_samples(const struct reading *reading, struct parser *parser, const char *at)
{
	static const struct unit none;
	const struct format *format = parser->source->format;
	bool may_be_skipped = parser->job.lenient && format->chunked && format->chunked->read;

	sink_start(&parser->sink, parser->file,
	           reading->pass == READ_FIRST && !reading->plan->samples.timeline &&
	                   !parser->job.files.paths[parser->file].is_stream && !may_be_skipped);
	if (!format->events)
		parser_select(parser, at, SPAN(""), &none);
}

/* Passes what the sink has seen on to the source. */
static void end_samples(struct parser *parser)
{
	const struct sink *sink = &parser->sink;
	const struct file_events *events = &sink->contents.events;
	struct source *source = parser->source;

	profile_flush(parser->profile);
	source->found |= sink->found;
	source->missed |= sink->missed;
	for (size_t i = events->count;
	     !source->has_records && i-- && events->items[i].file == sink->file;)
		if (events->items[i].samples)
			source->has_records = true;
}

static void read_whole_file(struct reading *reading, struct worker *worker)
{
	struct source *source = &worker->task->source;
	const struct file_format *format = source->format->whole;
	struct parser *parser = &worker->parser;
	uint64_t line = 0;

	parser->state = state_of(&worker->states, source, format->state_size);
	parser->shared = NULL;
	worker->bytes += WHOLE_FILE_COST * reading->job->files.paths[source->file].size;
	start_samples(reading, parser, NULL);
	if (!format->load(parser, source->chunker.input, &line)) {
		if (source->advice)
			error_format(&parser->error, "%s", source->advice);
		source_abandon(parser, line);
	} else if (format->emit && await_turn(reading, source->file)) {
		parser->shared = state_of(&reading->shared, source, format->shared_size);
		if (!format->emit(parser))
			parser_fail(parser, 0);
	}
	end_samples(parser);
}

static size_t parse_chunk(const struct reading *reading, struct parser *parser)
{
	const struct chunked_format *format = parser->source->format->chunked;
	size_t used;

	start_samples(reading, parser, format->read ? NULL : parser->chunk.text.data);
	used = format->parse(parser);
	end_samples(parser);
	return used;
}

/* Reads and cuts a chunk of text. Returns true if it is left to be parsed outside the lock. */
static bool take_text(const struct reading *reading, struct worker *worker)
{
	struct source *source = &worker->task->source;
	struct parser *parser = &worker->parser;
	struct chunk *chunk = &parser->chunk;
	size_t size;

	if (!source_fill(parser, &worker->room)) {
		worker->task->is_exhausted = true;
		return false;
	}
	worker->bytes += chunk->text.size;
	size = chunk->is_last ? chunk->text.size
	                      : source->format->chunked->cut(source->state, chunk->text);
	parser->is_open = !size && !chunk->is_last;
	if (parser->is_open)
		size = parse_chunk(reading, parser);
	chunker_consume(&source->chunker, chunk, size);
	worker->task->is_exhausted = chunk->is_last || parser->failed;
	return !parser->is_open;
}

/* Reads on in the worker's file, under its lock. Returns true if that leaves work to do. */
static bool take_work(const struct reading *reading, struct worker *worker, struct task *task)
{
	struct source *source = &task->source;
	struct parser *parser = &worker->parser;
	const struct chunked_format *format;

	source_attach(source, parser);
	if (source->file > reading->failed_file || source->is_abandoned)
		task->is_exhausted = true;
	if (task->is_exhausted)
		return false;
	if (!source->format)
		source_open(parser, reading->plan);
	if (!source->format || source->format->whole) {
		task->is_exhausted = true;
		return source->format != NULL;
	}
	format = source->format->chunked;
	parser->state = state_of(&worker->states, source, format->state_size);
	if (!format->read)
		return take_text(reading, worker);
	task->is_exhausted = !format->read(parser, source->chunker.input);
	worker->bytes += CHUNKS_ALONE * reading->chunk_size;
	return !task->is_exhausted;
}

static void leave_file(const struct reading *reading, struct worker *worker)
{
	struct parser *parser = &worker->parser;
	const struct format *format = parser->source->format;

	if (!format || !format->chunked || !format->chunked->leave_file)
		return;
	parser->state = state_of(&worker->states, parser->source, format->chunked->state_size);
	start_samples(reading, parser, NULL);
	format->chunked->leave_file(parser);
	end_samples(parser);
}

static void offer_to_spill(const struct reading *reading, struct worker *worker)
{
	const struct read_plan *plan = reading->plan;
	struct parser *parser = &worker->parser;
	size_t count = worker->profile.stacks.count;

	if (!plan->spill(plan->spill_context, &worker->profile, reading->threads, &parser->error)) {
		parser->failed = true;
		parser->failed_at = parser_position(parser, parser->chunk.first_line);
	}
	if (count && !worker->profile.stacks.count)
		release_states(&worker->states, false);
}

/* Reads one chunk, or one whole file. Returns false when this worker has nothing more to do. */
static bool step(struct reading *reading, unsigned index)
{
	struct worker *worker = reading->workers[index];
	struct parser *parser = &worker->parser;
	struct task *task;
	bool has_work;

	if (parser->failed || !(task = worker->task ? worker->task : join_task(reading, index)))
		return false;
	parallel_lock(&task->mutex);
	has_work = take_work(reading, worker, task);
	pthread_mutex_unlock(&task->mutex);
	if (has_work && task->source.format->whole)
		read_whole_file(reading, worker);
	else if (has_work)
		parse_chunk(reading, parser);
	if (worker->room.capacity > LARGEST_ROOM_KEPT)
		buffer_release(&worker->room);
	if (reading->plan->spill && !parser->failed)
		offer_to_spill(reading, worker);
	if (parser->failed) {
		parallel_lock(&task->mutex);
		task->is_exhausted = true;
		pthread_mutex_unlock(&task->mutex);
	}
	if (task->is_exhausted) {
		leave_file(reading, worker);
		leave_task(reading, index);
	}
	return true;
}

static void work(void *context, unsigned index)
{
	struct reading *reading = context;

	if (!reading->workers[index])
		reading->workers[index] = worker_new(reading);
	while (step(reading, index))
		;
}

static bool find_first_error(const struct reading *reading, struct error *error)
{
	const struct parser *first = NULL;

	for (unsigned i = 0; i < reading->threads && reading->workers[i]; i++) {
		const struct parser *parser = &reading->workers[i]->parser;

		if (parser->failed &&
		    (!first || position_precedes(parser->failed_at, first->failed_at)))
			first = parser;
	}
	if (first)
		*error = first->error;
	return first != NULL;
}

static bool finish_formats(const struct reading *reading, struct error *error)
{
	for (size_t i = 0; i < reading->shared.count; i++) {
		struct format_state shared = reading->shared.items[i];

		if (shared.format->whole->finish &&
		    !shared.format->whole->finish(reading->job, shared.options, shared.state,
		                                  error))
			return false;
	}
	return true;
}

static void join_workers(struct reading *reading, struct profile *profile)
{
	unsigned threads = profile->threads;

	for (unsigned i = 0; i < reading->threads && reading->workers[i]; i++)
		sink_close(&reading->workers[i]->parser.sink);
	*profile = reading->workers[0]->profile;
	profile->threads = threads;
	for (unsigned i = 0; i < reading->threads && reading->workers[i]; i++) {
		struct worker *worker = reading->workers[i];

		if (i)
			profile_absorb(profile, &worker->profile);
		notes_absorb(reading->job->notes, &worker->notes);
		release_states(&worker->states, false);
		buffer_release(&worker->room);
		free(worker);
	}
	release_states(&reading->shared, true);
}

/* A whole file cannot be shared once it is started, so threads must not wait for the first. */
static bool starts_threads_at_once(const struct reading *reading)
{
	const struct read_plan *plan = reading->plan;
	uint64_t cost = plan->others || plan->format->whole || plan->format->chunked->read
	                        ? WHOLE_FILE_COST
	                        : 1;

	return reading->job->files.count > 1 &&
	       cost * files_size(reading->job->files) > CHUNKS_ALONE * reading->chunk_size;
}

bool workers_read(const struct job *job, const struct read_plan *plan, enum pass pass,
                  struct contents *contents, struct profile *profile, struct error *error)
{
	struct reading reading = {
		.job = job,
		.plan = plan,
		.pass = pass,
		.contents = contents,
		.chunk_size = plan->chunk_size ? plan->chunk_size : CHUNK_SIZE,
		.threads = plan->samples.timeline ? 1 : MAX(MIN(job->threads, MAX_THREADS), 1),
		.failed_file = SIZE_MAX,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.passed = PTHREAD_COND_INITIALIZER,
	};
	struct worker *worker = reading.workers[0] = worker_new(&reading);
	size_t alone = starts_threads_at_once(&reading) ? 0 : CHUNKS_ALONE * reading.chunk_size;
	bool more = true, ok;

	worker->profile = *profile;
	worker->profile.threads = 1;
	while (more && worker->bytes < alone)
		more = step(&reading, 0);
	if (more && (worker->task || reading.next_file < job->files.count))
		parallel_run(reading.threads, work, &reading);
	ok = !find_first_error(&reading, error) && finish_formats(&reading, error);
	join_workers(&reading, profile);
	return ok;
}
