#include "io/chunker.h"

#include "base/scan.h"

#define PAGE (4 * KIB)

/*
 * Reads after a copy of the carried text. The read lands on a page boundary, because on some
 * processors the kernel copies four times slower to certain other offsets.
 */
static bool read_more(struct chunker *chunker, struct buffer *room, struct chunk *chunk,
                      struct error *error)
{
	struct span carried = buffer_span(&chunker->carried);
	/* Doubling keeps the work on one long record linear. */
	size_t wanted = MAX(chunker->step, MIN(carried.size, RECORD_LIMIT + PAGE - carried.size));
	char *start = buffer_reserve(room, PAGE + carried.size + wanted + 1 + SCAN_SLACK);
	size_t size;

	start += -(uintptr_t)(start + carried.size) % PAGE;
	memcpy(start, carried.data, carried.size);
	if (!input_read(chunker->input, start + carried.size, wanted, &size, error))
		return false;
	chunker->at_end = size < wanted;
	size += carried.size;
	chunk->lacks_newline = chunker->at_end && size && start[size - 1] != '\n';
	if (chunk->lacks_newline)
		start[size++] = '\n';
	memset(start + size, 0, SCAN_SLACK);
	chunker->filled = (struct span){ start, size };
	return true;
}

bool chunker_fill(struct chunker *chunker, struct buffer *room, struct chunk *chunk,
                  struct error *error)
{
	const char *newline;

	*chunk = (struct chunk){
		.text = SPAN(""),
		.first_line = chunker->lines + 1,
		.is_first = !chunker->lines,
	};
	if (chunker->carried.size > RECORD_LIMIT)
		return FAIL(error, "a line or record is longer than the limit of 64 MiB");
	if (!read_more(chunker, room, chunk, error))
		return false;
	if (chunk->is_first)
		span_skip(&chunker->filled, UTF8_BOM);
	newline = span_find_last(chunker->filled, '\n');
	chunk->text =
		span_between(chunker->filled.data, newline ? newline + 1 : chunker->filled.data);
	chunk->is_last = chunker->at_end;
	return true;
}

void chunker_consume(struct chunker *chunker, struct chunk *chunk, size_t size)
{
	chunk->text.size = size;
	if (chunk->is_last)
		return;
	chunker->lines += scan.count(chunk->text, '\n');
	buffer_set(&chunker->carried, span_after(chunker->filled, size));
}

void chunker_release(struct chunker *chunker)
{
	input_close(chunker->input);
	chunker->input = NULL;
	buffer_release(&chunker->carried);
}

uint64_t chunk_line(struct chunk *chunk, const char *at)
{
	const char *last = chunk->text.data + chunk->counted_bytes;

	if (at >= last)
		chunk->counted_lines += scan.count(span_between(last, at), '\n');
	else
		chunk->counted_lines -= scan.count(span_between(at, last), '\n');
	chunk->counted_bytes = (size_t)(at - chunk->text.data);
	return chunk->first_line + chunk->counted_lines;
}

bool input_each_line(struct input *input, line_fn *take, void *context, uint64_t *number,
                     struct error *error)
{
	struct chunker chunker = { .input = input, .step = CHUNK_SIZE };
	struct buffer room = { 0 };
	struct chunk chunk = { 0 };
	struct lines lines;
	bool ok = true;

	for (*number = 0; ok && !chunk.is_last;) {
		if (!(ok = chunker_fill(&chunker, &room, &chunk, error))) {
			++*number;
			break;
		}
		lines_start(&lines, chunk.text);
		for (struct span line; ok && lines_next(&lines, &line);) {
			++*number;
			ok = take(context, line, chunk.lacks_newline && !lines_rest(&lines).size);
		}
		chunker_consume(&chunker, &chunk, chunk.text.size);
	}
	chunker.input = NULL; /* it is the caller's to close */
	chunker_release(&chunker);
	buffer_release(&room);
	return ok;
}
