#include "read/job.h"

#include <inttypes.h>

/* Less than this is read in less time than a thread takes to start. */
#define SMALL_JOB (32 * KIB)

struct position job_position(const struct job *job, size_t file, uint64_t line)
{
	return (struct position){ job->first_file + file, input_name(job->files.paths[file].name),
		                  line };
}

bool position_blame(struct position position, struct error *error)
{
	return position.line ? FAIL_IN(error, "%s:%" PRIu64, position.name, position.line)
	                     : FAIL_IN(error, "%s", position.name);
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

bool job_accept_no_input(const struct job *job, struct error *error)
{
	if (job->allows_empty)
		return true;
	error_format(error, "the input is empty%s; " EMPTY_ADVICE,
	             job->lenient ? ", or --lenient skipped all of it" : "");
	return job_blame(job, error);
}

void job_warn(const struct job *job, struct position position, const char *format, ...)
{
	struct error note;

	ERROR_FORMAT_ARGUMENTS(&note, format);
	note_add(notes_get(job->notes, span_of(note.message)), 0, position, SPAN(""));
}

void job_count(const struct job *job, struct position position, const char *what, uint64_t count)
{
	if (count)
		note_add(notes_get(job->notes, span_of(what)), count, position, SPAN(""));
}

struct unit job_agreed_unit(const struct job *job, const struct agreement *agreement)
{
	if (agreement->other)
		job_warn(job, (struct position){ job->first_file, agreement->other, 0 },
		         "it measures %s, but %s measures %s, so the result is %s",
		         agreement->other_unit.type, agreement->first, agreement->first_unit.type,
		         UNIT_TEXT(&agreement->unit));
	return agreement->unit;
}

static void note_skipped_file(const struct job *job, struct position position, const char *cause)
{
	struct buffer what = { 0 };

	/* Each file gets a note of its own. What follows the NUL is not shown. */
	buffer_printf(&what, "bad file skipped%c%zu", '\0', position.file);
	note_add(notes_get(job->notes, buffer_span(&what)), 0, position, span_of(cause));
	buffer_release(&what);
}

bool job_skip(const struct job *job, struct position position, struct error *error)
{
	if (!job->lenient || error->is_shortage)
		return position_blame(position, error);
	if (position.line)
		note_add(notes_get(job->notes, SPAN("bad lines or records skipped")), 1, position,
		         span_of(error->message));
	else
		note_skipped_file(job, position, error->message);
	return true;
}
