#include "read/reader.h"

#include "base/parallel.h"

/* The first worker reads this many chunks alone, so that small inputs start no threads. */
#define CHUNKS_ALONE 4
/* Opening a file counts as much as reading this part of a chunk. */
#define FILES_PER_CHUNK 16

/* An open file. Workers take one each, and help with another's when no file is left. */
struct source {
	pthread_mutex_t mutex; /* guards the chunker, and the file state during open chunks */
	size_t file;
	struct chunker chunker;
	void *state;
	bool started, damaged;
	atomic_bool exhausted;
	unsigned users; /* guarded by the reading's mutex */
};

struct worker {
	struct parser parser;
	struct profile profile;
	struct tallies notes;
	struct buffer room;
	struct source *source;
	size_t bytes;
};

struct reading {
	const struct job *job;
	const struct read_plan *plan;
	size_t chunk_size;
	unsigned threads;
	pthread_mutex_t mutex;
	size_t next_file;
	atomic_size_t failed_file; /* the earliest so far; nothing after it matters */
	struct worker *workers[MAX_THREADS];
	struct source *sources[MAX_THREADS]; /* by worker; guarded by the mutex */
};

static struct worker *worker_new(const struct reading *reading)
{
	struct worker *worker = memory_zeroed(1, sizeof *worker);

	worker->parser.profile = &worker->profile;
	worker->parser.options = reading->plan->options;
	worker->parser.state = memory_zeroed(1, reading->plan->format->state_size);
	worker->parser.job = *reading->job;
	worker->parser.job.notes = &worker->notes;
	return worker;
}

static void release_state(const struct reading *reading, struct worker *worker)
{
	if (reading->plan->format->release_state)
		reading->plan->format->release_state(worker->parser.state);
}

static struct source *source_new(const struct reading *reading, size_t file)
{
	struct source *source = memory_alloc(1, sizeof *source);

	*source = (struct source){
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.file = file,
		.chunker.step = reading->chunk_size,
		.state = memory_zeroed(1, reading->plan->format->file_state_size),
	};
	return source;
}

static struct source *least_helped(const struct reading *reading)
{
	struct source *best = NULL;

	for (unsigned i = 0; i < reading->threads; i++) {
		struct source *source = reading->sources[i];

		if (source && !source->exhausted && (!best || source->users < best->users))
			best = source;
	}
	return best;
}

/* Gives the worker a file to read. False if there is none. */
static bool join_source(struct reading *reading, unsigned index)
{
	struct worker *worker = reading->workers[index];
	struct source *source;

	parallel_lock(&reading->mutex);
	if (reading->next_file < MIN(reading->job->files.count, reading->failed_file))
		source = source_new(reading, reading->next_file++);
	else
		source = least_helped(reading);
	if (source)
		source->users++;
	reading->sources[index] = worker->source = source;
	pthread_mutex_unlock(&reading->mutex);
	if (!source)
		return false;
	worker->parser.file = source->file;
	worker->parser.file_state = source->state;
	worker->bytes += reading->chunk_size / FILES_PER_CHUNK;
	return true;
}

static void leave_source(struct reading *reading, unsigned index)
{
	struct worker *worker = reading->workers[index];
	struct source *source = worker->source;
	bool is_last_user;

	parallel_lock(&reading->mutex);
	reading->sources[index] = worker->source = NULL;
	is_last_user = --source->users == 0;
	if (worker->parser.failed)
		reading->failed_file = MIN(reading->failed_file, source->file);
	pthread_mutex_unlock(&reading->mutex);
	if (!is_last_user)
		return;
	if (reading->plan->format->finish_file && !source->damaged &&
	    reading->failed_file > source->file)
		reading->plan->format->finish_file(&worker->parser);
	chunker_release(&source->chunker);
	free(source->state);
	free(source);
}

static bool start_source(const struct reading *reading, struct source *source, uint64_t *line,
                         struct error *error)
{
	source->started = true;
	source->chunker.input = sniff_open(&reading->job->files.paths[source->file],
	                                   reading->plan->format->kind, line, error);
	return source->chunker.input &&
	       (!reading->job->lenient || input_verify(source->chunker.input, error));
}

/* Gives up on a file that cannot be read further. Returns false. */
static bool abandon(struct worker *worker, uint64_t line)
{
	struct parser *parser = &worker->parser;

	worker->source->exhausted = worker->source->damaged = true;
	/* Once part of a file has been used it cannot be skipped, only refused. */
	parser->job.lenient &= line <= 1;
	parser->failed = !parser_bad_at_line(parser, parser->job.lenient ? 0 : line);
	return false;
}

/* Reads on in the worker's file, under its lock. True if that leaves a chunk to parse. */
static bool take_chunk(const struct reading *reading, struct worker *worker)
{
	const struct text_format *format = reading->plan->format;
	struct source *source = worker->source;
	struct parser *parser = &worker->parser;
	struct chunk *chunk = &parser->chunk;
	uint64_t line;
	size_t size;

	if (source->file > reading->failed_file)
		source->exhausted = true;
	if (source->exhausted)
		return false;
	if (!source->started && !start_source(reading, source, &line, &parser->error))
		return abandon(worker, line);
	if (!chunker_fill(&source->chunker, &worker->room, chunk, &parser->error))
		return abandon(worker, chunk->first_line);
	worker->bytes += chunk->text.size;
	size = chunk->is_last ? chunk->text.size : format->cut(source->state, chunk->text);
	parser->is_open = !size && !chunk->is_last;
	if (parser->is_open)
		size = format->parse(parser);
	chunker_consume(&source->chunker, chunk, size);
	source->exhausted = chunk->is_last || parser->failed;
	return !parser->is_open;
}

static void relieve(const struct reading *reading, struct worker *worker)
{
	const struct read_plan *plan = reading->plan;
	struct parser *parser = &worker->parser;

	if (!plan->relieve(plan->relief_context, &worker->profile, reading->threads,
	                   &parser->error)) {
		parser->failed = true;
		parser->failed_at =
			job_position(&parser->job, parser->file, parser->chunk.first_line);
	}
	if (!worker->profile.stacks.count)
		release_state(reading, worker);
}

/* Reads one chunk. False when this worker has nothing more to do. */
static bool step(struct reading *reading, unsigned index)
{
	struct worker *worker = reading->workers[index];
	struct parser *parser = &worker->parser;
	bool taken;

	if (parser->failed || (!worker->source && !join_source(reading, index)))
		return false;
	parallel_lock(&worker->source->mutex);
	taken = take_chunk(reading, worker);
	pthread_mutex_unlock(&worker->source->mutex);
	if (taken)
		reading->plan->format->parse(parser);
	profile_flush(&worker->profile);
	if (reading->plan->relieve && !parser->failed)
		relieve(reading, worker);
	if (parser->failed) {
		parallel_lock(&worker->source->mutex);
		worker->source->exhausted = true;
		pthread_mutex_unlock(&worker->source->mutex);
	}
	if (worker->source->exhausted)
		leave_source(reading, index);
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

static void join_workers(struct reading *reading, struct profile *profile)
{
	unsigned threads = profile->threads;

	*profile = reading->workers[0]->profile;
	profile->threads = threads;
	for (unsigned i = 0; i < reading->threads && reading->workers[i]; i++) {
		struct worker *worker = reading->workers[i];

		if (i)
			profile_absorb(profile, &worker->profile);
		tallies_absorb(reading->job->notes, &worker->notes);
		if (reading->plan->events)
			tallies_absorb(reading->plan->events, &worker->parser.events);
		tallies_release(&worker->parser.events);
		release_state(reading, worker);
		buffer_release(&worker->room);
		free(worker->parser.state);
		free(worker);
	}
}

bool read_text(const struct job *job, const struct read_plan *plan, struct profile *profile,
               struct error *error)
{
	struct reading reading = {
		.job = job,
		.plan = plan,
		.chunk_size = plan->chunk_size ? plan->chunk_size : CHUNK_SIZE,
		.threads = profile->keeps_order ? 1 : MAX(MIN(job->threads, MAX_THREADS), 1),
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.failed_file = SIZE_MAX,
	};
	struct worker *first = reading.workers[0] = worker_new(&reading);
	bool more = true, failed;

	first->profile = *profile;
	first->profile.threads = 1;
	while (more && first->bytes < CHUNKS_ALONE * reading.chunk_size)
		more = step(&reading, 0);
	if (more)
		parallel_run(reading.threads, work, &reading);
	failed = find_first_error(&reading, error);
	join_workers(&reading, profile);
	return !failed;
}
