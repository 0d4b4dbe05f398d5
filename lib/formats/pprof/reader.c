#include "formats/pprof/reader.h"

#include "read/reader.h"

/* Decodes the profiles after the first, and passes each on if there is a `visitor`. */
static bool read_rest(struct parser *parser, const struct pprof_visitor *visitor)
{
	struct pprof_file *file = parser->state;

	for (size_t number = 2; pprof_stream_has_more(&file->stream); number++) {
		Wire__Profile *wire = pprof_stream_next(&file->stream, &parser->error);

		if (!wire)
			return FAIL_IN(&parser->error, "from profile %zu on", number);
		if (visitor && wire->n_types &&
		    !visitor->consume(visitor->context, wire, parser_position(parser, 0),
		                      &parser->error))
			return false;
	}
	return true;
}

static bool read_first(struct parser *parser, struct input *input)
{
	struct pprof_file *file = parser->state;

	pprof_stream_start(&file->stream, input);
	return (file->first = pprof_stream_next(&file->stream, &parser->error)) != NULL;
}

bool pprof_load(struct parser *parser, struct input *input, uint64_t *line)
{
	struct pprof_file *file = parser->state;

	(void)line;
	input_hold(input);
	if (!read_first(parser, input))
		return false;
	if (!parser->job.lenient)
		input_let_go(input);
	/* Only one profile is held at a time, so a file that may be skipped is checked first. */
	return !parser->job.lenient || !pprof_stream_has_more(&file->stream) ||
	       (read_rest(parser, NULL) && input_rewind(input, &parser->error) &&
	        read_first(parser, input));
}

void pprof_file_release(void *state)
{
	struct pprof_file *file = state;

	pprof_stream_release(&file->stream);
}

bool pprof_visit(struct parser *parser, struct pprof_visitor visitor)
{
	const struct pprof_file *file = parser->state;

	return (!file->first->n_types ||
	        visitor.consume(visitor.context, file->first, parser_position(parser, 0),
	                        &parser->error)) &&
	       read_rest(parser, &visitor);
}

static bool emit_to_visitor(struct parser *parser)
{
	return pprof_visit(parser, *(const struct pprof_visitor *)parser->options);
}

static const struct file_format visited_files = {
	.state_size = sizeof(struct pprof_file),
	.load = pprof_load,
	.emit = emit_to_visitor,
	.release_state = pprof_file_release,
};

const struct format pprof_visiting_format = { .probe = &pprof_probe,
	                                      .whole = &visited_files,
	                                      .knows = KNOWS_LINE };

bool pprof_read(const struct job *job, pprof_consumer *consume, void *context, struct error *error)
{
	const struct pprof_visitor visitor = { consume, context };
	const struct read_plan plan = { .format = &pprof_visiting_format, .options = &visitor };
	struct profile nothing = { 0 };
	bool ok = read_profile(job, &plan, &nothing, error);

	profile_release(&nothing);
	return ok;
}
