#include "read/parser.h"

#include "read/source.h"

struct file_event *parser_select(struct parser *parser, const char *at, struct span event,
                                 const struct unit *unit)
{
	struct file_event *entry = sink_select(&parser->sink, event, unit);

	/* A worker meets the chunks of a file in order, so its first line is the earliest. */
	if (at && !entry->line)
		entry->line = chunk_line(&parser->chunk, at);
	return entry;
}

void parser_declare(struct parser *parser, const struct unit *unit, enum columns columns)
{
	contents_declare(parser->sink.contents.all, parser->file, unit, columns);
}

bool parser_reads_pipe(const struct parser *parser)
{
	return input_is_pipe(parser->source->chunker.input);
}

bool parser_bad_at_line(struct parser *parser, uint64_t line)
{
	parser->source->has_bad_lines = true;
	if (parser->source->is_unrecognised && line == 1)
		error_prepend(&parser->error, UNRECOGNISED);
	parser->failed_at = parser_position(parser, line);
	parser->failed = !job_skip(&parser->job, parser->failed_at, &parser->error);
	return !parser->failed;
}

bool parser_bad(struct parser *parser, const char *at, const char *format, ...)
{
	ERROR_FORMAT_ARGUMENTS(&parser->error, format);
	return parser_bad_at_line(parser, chunk_line(&parser->chunk, at));
}

void parser_fail(struct parser *parser, uint64_t line)
{
	parser->failed = true;
	parser->failed_at = parser_position(parser, line);
	position_blame(parser->failed_at, &parser->error);
}

void parser_skip_line(struct parser *parser, struct span line, bool tells_why)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	struct skipped_line *first = &parser->source->skipped;
	uint64_t number;

	if (parser->source->has_records)
		return;
	number = chunk_line(&parser->chunk, line.data);
	pthread_mutex_lock(&mutex);
	if (!first->number ||
	    (tells_why != first->tells_why ? tells_why : number < first->number)) {
		first->number = number;
		first->tells_why = tells_why;
		buffer_set(&first->text, span_head(span_trim(line), SKIPPED_LINE_SHOWN));
	}
	pthread_mutex_unlock(&mutex);
}

void parser_note(struct parser *parser, const char *at, const char *what, uint64_t count)
{
	struct note *note = notes_get(parser->job.notes, span_of(what));
	struct position position = parser_position(parser, parser->chunk.first_line);

	/* A line's number takes a scan, so it is found only where it could be the first. */
	if (position_precedes(position, note->first))
		position.line = chunk_line(&parser->chunk, at);
	note_add(note, count, position, SPAN(""));
}
