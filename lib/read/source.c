#include "read/source.h"

static struct file_contents *entry_of(const struct parser *parser)
{
	return &parser->sink.contents.all->files[parser->file];
}

void source_init(struct source *source, size_t file, size_t step)
{
	*source = (struct source){ .file = file, .chunker.step = step };
}

void source_attach(struct source *source, struct parser *parser)
{
	parser->source = source;
	parser->file = source->file;
	parser->options = source->options;
	parser->file_state = source->state;
}

bool source_abandon(struct parser *parser, uint64_t line)
{
	parser->source->is_abandoned = true;
	parser->failed_at = parser_position(parser, parser->job.lenient ? 0 : line);
	parser->failed = !job_skip(&parser->job, parser->failed_at, &parser->error);
	return false;
}

static const struct format *format_with(const struct read_plan *plan, const struct probe *probe)
{
	if (plan->format && plan->format->probe == probe)
		return plan->format;
	if (plan->format && plan->format->twin && plan->format->twin->probe == probe)
		return plan->format->twin;
	for (const struct format *const *other = plan->others; other && *other; other++)
		if ((*other)->probe == probe)
			return *other;
	return NULL;
}

static bool is_surely(const struct format *format, struct span head)
{
	struct guess guess = format->probe->test(head);

	return guess.match == MATCH_SURE && !guess.refusal;
}

/* The format to read the input as; NULL, with advice in the source, if it is plainly another. */
static const struct format *recognise(struct source *source, const struct read_plan *plan,
                                      bool is_lenient)
{
	struct span head = input_head(source->chunker.input);
	const struct format *format;
	const struct probe *probe;
	struct guess guess;

	/* For many small files, asking every probe would be much of the work. UTF-16 has NULs. */
	if (!plan->others && plan->format->chunked && is_surely(plan->format, head) &&
	    !span_has(head, '\0'))
		return plan->format;
	probe = probe_identify(head, &guess);
	format = probe && !guess.refusal ? format_with(plan, probe) : NULL;
	if (format)
		return format;
	format = plan->others ? format_with(plan, plan->others[0]->probe) : plan->format;
	source->is_unrecognised = !probe && plan->others;
	/* Skipping line by line would keep whatever happens to end in a number. */
	if (source->is_unrecognised && is_lenient && !probe_could_be_folded(head)) {
		source->advice = UNRECOGNISED;
		return NULL;
	}
	if (!probe || (!guess.refusal && is_surely(format, head)))
		return format;
	source->advice = guess.refusal ? guess.refusal : probe->advice;
	return guess.match == MATCH_SURE ? NULL : format;
}

/* An option that a file cannot answer ends even a lenient job. */
static bool check_options(struct parser *parser, unsigned knows, const char *remedy)
{
	struct error cause;

	if (sample_options_check(parser->sink.options, knows, parser_position(parser, 0).name,
	                         &cause))
		return true;
	error_format(&parser->error, "%s%s%s", cause.message, remedy ? "; " : "",
	             remedy ? remedy : "");
	parser->source->is_abandoned = parser->failed = true;
	parser->failed_at = parser_position(parser, 0);
	return false;
}

bool source_open(struct parser *parser, const struct read_plan *plan)
{
	struct source *source = parser->source;
	struct input *input = path_open(&parser->job.files.paths[source->file], &parser->error);
	const struct format *format;

	if (!(source->chunker.input = input))
		return source_abandon(parser, 0);
	if (!input_head(input).size)
		return false;
	if (!(format = recognise(source, plan, parser->job.lenient))) {
		error_format(&parser->error, "%s", source->advice);
		return source_abandon(parser, plan->format && plan->format->whole ? 0 : 1);
	}
	if (!check_options(parser, format->knows, NULL))
		return false;
	/* Lines are used as they are read, and a file that is skipped must not be used in part. */
	if (format->chunked && !format->chunked->read && parser->job.lenient &&
	    !input_verify(input, &parser->error))
		return source_abandon(parser, 0);
	source->format = entry_of(parser)->format = format;
	source->options = plan->options && (format == plan->format || format == plan->format->twin)
	                          ? plan->options
	                          : format->defaults;
	source->state = format->chunked ? memory_zeroed(1, format->chunked->file_state_size) : NULL;
	source_attach(source, parser);
	return true;
}

bool source_fill(struct parser *parser, struct buffer *room)
{
	struct source *source = parser->source;
	struct chunk *chunk = &parser->chunk;

	if (chunker_fill(&source->chunker, room, chunk, &parser->error)) {
		if (chunk->is_first && source->format->chunked->start_file)
			source->format->chunked->start_file(parser);
		return true;
	}
	if (chunk->is_first)
		return source_abandon(parser, 1);
	/* Once part of a file has been used, it cannot be skipped. */
	source->is_abandoned = true;
	parser_fail(parser, chunk->first_line);
	return false;
}

void source_finish(struct parser *parser)
{
	struct source *source = parser->source;

	if (!source->format || source->is_abandoned)
		return;
	if (source->format->chunked && source->format->chunked->finish_file)
		source->format->chunked->finish_file(parser);
	if (parser->failed || source->is_abandoned ||
	    (source->has_records &&
	     !check_options(parser, (source->found | ~(unsigned)KNOWS_LINE) & ~source->missed,
	                    source->format->remedy)))
		return;
	if (source->has_records || !(source->skipped.number || source->has_bad_lines)) {
		entry_of(parser)->is_good = true;
		return;
	}
	if (!source->skipped.number)
		error_format(&parser->error, "none of its lines or records could be read");
	else
		error_format(&parser->error,
		             source->skipped.tells_why
		                     ? "no record here, since the tracer failed: %s"
		                     : "no record here, only text such as '%s'",
		             buffer_string(&source->skipped.text));
	source_abandon(parser, source->skipped.number);
}

void source_release(struct source *source)
{
	chunker_release(&source->chunker);
	buffer_release(&source->skipped.text);
	if (source->state && source->format->chunked->release_file_state)
		source->format->chunked->release_file_state(source->state);
	free(source->state);
	source->state = NULL;
}
