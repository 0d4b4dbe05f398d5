#include "read/parser.h"

static void count_at(struct parser *parser, struct tally *tally, const char *at, uint64_t count)
{
	struct position position =
		job_position(&parser->job, parser->file, parser->chunk.first_line);

	/* A line's number takes a scan, so it is found only where it could be the first. */
	if (position_precedes(position, tally->first))
		position.line = chunk_line(&parser->chunk, at);
	tally_add(tally, count, position, SPAN(""));
}

bool parser_bad_at_line(struct parser *parser, uint64_t line)
{
	parser->failed_at = job_position(&parser->job, parser->file, line);
	parser->failed = !job_skip(&parser->job, parser->failed_at, &parser->error);
	return !parser->failed;
}

bool parser_bad(struct parser *parser, const char *at, const char *format, ...)
{
	ERROR_FORMAT_ARGUMENTS(&parser->error, format);
	return parser_bad_at_line(parser, chunk_line(&parser->chunk, at));
}

void parser_note(struct parser *parser, const char *at, const char *what, uint64_t count)
{
	count_at(parser, tallies_get(parser->job.notes, span_of(what)), at, count);
}

struct tally *parser_count_event(struct parser *parser, const char *at, struct span event)
{
	struct tally *tally = tallies_get(&parser->events, event);

	count_at(parser, tally, at, 1);
	return tally;
}
