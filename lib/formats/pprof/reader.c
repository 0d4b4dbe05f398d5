#include "formats/pprof/reader.h"

#include "base/parallel.h"
#include "formats/pprof/stream.h"

struct decoder {
	struct pprof_stream stream;
	const Wire__Profile *wire;
	struct error error;
};

struct reading {
	const struct job *job;
	pprof_consumer *consume;
	void *context;
	struct error *error;
	struct decoder *decoders[MAX_THREADS];
};

static void decode_first(void *context, unsigned worker, size_t file)
{
	struct reading *reading = context;
	struct decoder *decoder = reading->decoders[worker];

	if (!decoder)
		decoder = reading->decoders[worker] = memory_zeroed(1, sizeof *decoder);
	decoder->wire = pprof_stream_open(&decoder->stream, &reading->job->files.paths[file],
	                                  &decoder->error)
	                        ? pprof_stream_next(&decoder->stream, &decoder->error)
	                        : NULL;
}

static bool consume_file(void *context, unsigned worker, size_t file)
{
	struct reading *reading = context;
	struct decoder *decoder = reading->decoders[worker];
	struct position position = job_position(reading->job, file, 0);
	size_t count = 1;

	for (; decoder->wire; count++) {
		if (decoder->wire->n_types &&
		    !reading->consume(reading->context, decoder->wire, position, reading->error))
			return FAIL_IN(reading->error, "%s", position.name);
		if (!decoder->stream.has_more)
			return true;
		decoder->wire = pprof_stream_next(&decoder->stream, &decoder->error);
	}
	*reading->error = decoder->error;
	if (count > 1)
		error_prepend(reading->error, "from profile %zu on", count);
	return job_skip(reading->job, position, reading->error);
}

bool pprof_read(const struct job *job, pprof_consumer *consume, void *context, struct error *error)
{
	struct reading reading = {
		.job = job, .consume = consume, .context = context, .error = error
	};
	struct pipeline pipeline = { .count = job->files.count,
		                     .prepare = decode_first,
		                     .deliver = consume_file,
		                     .context = &reading };
	bool ok = job_run(job, pipeline);

	for (size_t i = 0; i < MAX_THREADS; i++) {
		if (reading.decoders[i])
			pprof_stream_release(&reading.decoders[i]->stream);
		free(reading.decoders[i]);
	}
	return ok;
}
