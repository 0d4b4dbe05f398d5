#include "ops/sorted.h"

#include "base/heap.h"
#include "formats/folded/folded.h"
#include "io/temporary.h"
#include "profile/order.h"
#include "read/source.h"

#define READ_STEP (64 * KIB)

struct cursor {
	struct folded_line line;
	struct run run;
	struct span unread, text; /* the rest of the chunk, and the current line */
	struct buffer room, label, tidied;
	struct source source;
	struct parser parser;
};

struct merger {
	const struct sorted_merge *merge;
	ARRAY(struct cursor *) heap;
	struct buffer stack; /* the one being summed */
	struct buffer lines; /* not yet written */
	weight sum;
	struct unit unit;
	bool needs_unit_line;
	struct error *error;
};

static bool comes_before(const void *a, const void *b)
{
	return span_compare((*(struct cursor *const *)a)->line.stack,
	                    (*(struct cursor *const *)b)->line.stack) < 0;
}

static const struct heap_type cursor_heap = { sizeof(struct cursor *), comes_before };

static bool is_part(const struct cursor *cursor)
{
	return cursor->run.file == SIZE_MAX;
}

/* Passes on the failure of the cursor's parser, if there is one. */
static bool check(const struct merger *merger, const struct cursor *cursor)
{
	if (cursor->parser.failed)
		*merger->error = cursor->parser.error;
	return !cursor->parser.failed;
}

/* Ends the merge, for the cause in the parser's error. What has been written cannot be skipped. */
static void fail_at(struct cursor *cursor, uint64_t line)
{
	if (is_part(cursor))
		cursor->parser.failed =
			!FAIL_IN(&cursor->parser.error, "cannot read back a temporary file in %s",
		                 temporary_directory());
	else
		parser_fail(&cursor->parser, line);
}

/* Tidies each frame, after the label. Most stacks need neither, and are not copied. */
static void tidy_stack(struct cursor *cursor)
{
	struct span rest = cursor->line.stack;

	if (!cursor->label.size && !span_has(rest, ' ') && !span_has(rest, '\t'))
		return;
	buffer_set(&cursor->tidied, buffer_span(&cursor->label));
	for (;; buffer_add_char(&cursor->tidied, ';')) {
		struct span frame = span_take_until(&rest, ';');

		buffer_add(&cursor->tidied, folded_tidy_frame(frame));
		if (span_end(frame) == span_end(cursor->line.stack))
			break;
	}
	cursor->line.stack = buffer_span(&cursor->tidied);
}

/* Reads the next line of the chunk. Returns true if it is a stack. */
static bool read_line(struct cursor *cursor)
{
	struct parser *parser = &cursor->parser;

	cursor->text = span_take_line(&cursor->unread);
	if (is_part(cursor))
		return folded_parse_line(cursor->text, &cursor->line, &parser->error) ==
		       FOLDED_STACK;
	if (!folded_take_stack(parser, cursor->text, &cursor->line))
		return false;
	tidy_stack(cursor);
	return true;
}

static bool read_chunk(struct cursor *cursor)
{
	struct chunker *chunker = &cursor->source.chunker;
	struct chunk *chunk = &cursor->parser.chunk;

	if (!is_part(cursor) && !source_fill(&cursor->parser, &cursor->room))
		return false;
	if (is_part(cursor) &&
	    !chunker_fill(chunker, &cursor->room, chunk, &cursor->parser.error)) {
		fail_at(cursor, 0);
		return false;
	}
	chunker_consume(chunker, chunk, chunk->text.size);
	cursor->unread = chunk->text;
	return true;
}

static void finish_file(struct cursor *cursor)
{
	struct parser *parser = &cursor->parser;
	struct unit declared;

	source_finish(parser);
	declared = contents_declared_unit(parser->sink.contents.all, parser->file);
	if (parser->failed || unit_equal(&declared, folded_first_unit(parser)))
		return;
	error_format(&parser->error,
	             "its unit line is too far from its start for a stream; leave out --sorted");
	fail_at(cursor, 0);
}

/* Moves to the next stack. Returns false if there is none, or if the parser has failed. */
static bool advance(struct cursor *cursor)
{
	while (!cursor->parser.failed && (cursor->unread.size || !cursor->parser.chunk.is_last)) {
		if (!cursor->unread.size && !read_chunk(cursor))
			return false;
		if (cursor->unread.size && read_line(cursor))
			return true;
	}
	if (!cursor->parser.failed && !is_part(cursor))
		finish_file(cursor);
	return false;
}

static void set_label(struct cursor *cursor, const char *path)
{
	struct profile scratch = { 0 };
	uint32_t root = profile_safe_root(&scratch, profile_frame(&scratch, span_of(path)), false);

	buffer_add(&cursor->label, profile_name(&scratch, root));
	buffer_add_char(&cursor->label, ';');
	profile_release(&scratch);
}

static int64_t size_of(const struct unit *unit)
{
	return unit_is_known(unit) ? unit_measure(span_of(unit->name)).size : 0;
}

static bool open_file(struct merger *merger, struct cursor *cursor, bool *has_stack)
{
	static const struct read_plan plan = { .format = &folded_format };
	struct sorted_inputs *inputs = merger->merge->inputs;
	struct parser *parser = &cursor->parser;
	const struct unit *unit;

	parser->job = *merger->merge->job;
	parser->sink.contents.all = &inputs->contents;
	parser->sink.options = &plan.samples;
	source_attach(&cursor->source, parser);
	if (!source_open(parser, &plan))
		return check(merger, cursor);
	if (merger->merge->label_files)
		set_label(cursor, parser_position(parser, 0).name);
	cursor->source.has_records = *has_stack = advance(cursor);
	if (cursor->source.is_abandoned)
		return check(merger, cursor);
	unit = folded_first_unit(parser);
	cursor->run.unit_size = size_of(unit);
	return check(merger, cursor) &&
	       agreement_add(&inputs->agreement, unit, parser_position(parser, 0).name, *has_stack,
	                     merger->error);
}

static bool open_cursor(struct merger *merger, struct cursor *cursor, struct run run)
{
	bool has_stack = false;

	cursor->run = run;
	cursor->unread = SPAN("");
	source_init(&cursor->source, run.file, READ_STEP);
	if (is_part(cursor)) {
		cursor->source.chunker.input = input_open_part(run.fd, run.offset, run.size);
		has_stack = advance(cursor);
	} else if (!open_file(merger, cursor, &has_stack)) {
		return false;
	}
	if (has_stack) {
		ARRAY_PUSH(merger->heap, cursor);
		heap_push(cursor_heap, merger->heap.items, merger->heap.count, &cursor);
	}
	return check(merger, cursor);
}

/* Brings the open runs to the finest unit that any file has had so far. */
static void convert_units(struct merger *merger)
{
	const struct sorted_merge *merge = merger->merge;
	int64_t finest = unit_measure(span_of(merge->inputs->agreement.unit.name)).size;

	for (size_t i = 0; i < merger->heap.count; i++) {
		struct run *run = &merger->heap.items[i]->run;

		run->factor = run->unit_size ? run->unit_size / finest : 1;
		if (merge->part && run->unit_size)
			merge->part->unit_size = finest;
	}
	if (!merge->part)
		merger->unit = job_agreed_unit(merge->job, &merge->inputs->agreement);
}

static bool write_lines(struct merger *merger, struct output *output, bool are_last)
{
	bool ok = output_write_lines(output, buffer_span(&merger->lines), are_last);

	merger->lines.size = 0;
	return ok || output_check(output, merger->error);
}

static bool write_sum(struct merger *merger, struct output *output)
{
	struct span stack = buffer_span(&merger->stack);

	if (merger->merge->denominator)
		merger->sum = weight_scale(merger->sum, merger->merge->numerator,
		                           merger->merge->denominator, ROUND_NEAREST);
	if (!merger->merge->part && !weight_fits(merger->sum))
		return FAIL(merger->error, "the weight of '%s' " SUM_TOO_LARGE, EXCERPT(stack));
	if (!merger->sum || !output)
		return true;
	if (merger->needs_unit_line)
		folded_add_unit_line(&merger->lines, &merger->unit, false, stack);
	merger->needs_unit_line = false;
	buffer_add(&merger->lines, stack);
	folded_end_line(&merger->lines, NULL, merger->sum);
	return merger->lines.size < OUTPUT_BLOCK || write_lines(merger, output, false);
}

static bool take_least(struct merger *merger, struct output *output)
{
	struct cursor *least = merger->heap.items[0], *next = least;
	int order = span_compare(least->line.stack, buffer_span(&merger->stack));
	weight value = least->line.value;

	if (order < 0) {
		error_format(
			&least->parser.error,
			"'%s' is out of order; sort the input with folded-merge, or leave out --sorted",
			EXCERPT(least->line.stack));
		fail_at(least, chunk_line(&least->parser.chunk, least->text.data));
		return check(merger, least);
	}
	if (order > 0) {
		if (!write_sum(merger, output))
			return false;
		buffer_set(&merger->stack, least->line.stack);
		merger->sum = 0;
	}
	if (least->run.factor != 1)
		value = weight_scale(value, least->run.factor, 1, ROUND_NEAREST);
	weight_add(&merger->sum, value);
	if (!advance(least))
		next = merger->heap.items[--merger->heap.count];
	heap_replace_first(cursor_heap, merger->heap.items, merger->heap.count, &next);
	return check(merger, least);
}

/* Ends a final pass that wrote no stack. */
static bool finish_empty(struct merger *merger)
{
	const struct sorted_merge *merge = merger->merge;

	if (merge->inputs && !contents_have_good_file(&merge->inputs->contents))
		return job_accept_no_input(merge->job, merger->error);
	folded_add_unit_line(&merger->lines, &merger->unit, false, SPAN(""));
	return true;
}

bool sorted_merge(const struct sorted_merge *merge, const struct run *runs, size_t count,
                  struct output *output, struct error *error)
{
	struct merger merger = { .merge = merge,
		                 .unit = merge->unit,
		                 .needs_unit_line = !merge->part && output,
		                 .error = error };
	struct cursor *cursors = memory_zeroed(count, sizeof *cursors);
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = open_cursor(&merger, &cursors[i], runs[i]);
	if (ok && merge->inputs)
		convert_units(&merger);
	while (ok && merger.heap.count)
		ok = take_least(&merger, output);
	ok = ok && write_sum(&merger, output) &&
	     (!merger.needs_unit_line || finish_empty(&merger)) &&
	     (!output || write_lines(&merger, output, true));
	for (size_t i = 0; i < count; i++) {
		source_release(&cursors[i].source);
		buffer_release(&cursors[i].room);
		buffer_release(&cursors[i].label);
		buffer_release(&cursors[i].tidied);
	}
	free(cursors);
	ARRAY_RELEASE(merger.heap);
	buffer_release(&merger.stack);
	buffer_release(&merger.lines);
	return ok;
}
