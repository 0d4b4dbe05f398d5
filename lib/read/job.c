#include "read/job.h"

#include <inttypes.h>

/* Less than this is read in less time than a thread takes to start. */
#define SMALL_JOB (32 * KIB)

struct position job_position(const struct job *job, size_t file, uint64_t line)
{
	return (struct position){ job->first_file + file, input_name(job->files.paths[file].name),
		                  line };
}

bool job_run(const struct job *job, struct pipeline pipeline)
{
	pipeline.alone = files_size(job->files) < SMALL_JOB ? pipeline.count : 0;
	return parallel_pipeline(job->threads, &pipeline);
}

struct job job_part(const struct job *job, size_t first, size_t count)
{
	struct job part = *job;

	part.files = (struct files){ job->files.paths + first, count };
	part.first_file += first;
	return part;
}

bool job_blame(const struct job *job, struct error *error)
{
	return job->files.count == 1 && FAIL_IN(error, "%s", job_position(job, 0, 0).name);
}

void job_warn(const struct job *job, struct position position, const char *message)
{
	tally_add(tallies_get(job->notes, span_of(message)), 0, position, SPAN(""));
}

bool job_skip(const struct job *job, struct position position, struct error *error)
{
	if (!job->lenient && position.line)
		return FAIL_IN(error, "%s:%" PRIu64, position.name, position.line);
	if (!job->lenient)
		return FAIL_IN(error, "%s", position.name);
	tally_add(tallies_get(job->notes,
	                      position.line ? SPAN(NOTE_BAD_LINES) : SPAN(NOTE_BAD_FILES)),
	          1, position, span_of(error->message));
	return true;
}

bool job_skip_file(const struct job *job, size_t file, uint64_t line, struct error *error)
{
	return job_skip(job, job_position(job, file, job->lenient ? 0 : line), error);
}
