/* The start of a bpftrace record: its map's name, and those of its keys that are not stacks. */
#ifndef FORMATS_BPFTRACE_KEYS_H
#define FORMATS_BPFTRACE_KEYS_H

#include "base/memory.h"
#include "base/span.h"

static inline bool is_in_map_name(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

/* The `@name` that starts a record, or nothing. A `[` or a `:` follows it. */
static inline struct span bpftrace_map_name(struct span line)
{
	size_t size;

	if (!span_starts(line, SPAN("@")))
		return SPAN("");
	size = 1 + span_leading(span_after(line, 1), is_in_map_name);
	return size < line.size && (line.data[size] == '[' || line.data[size] == ':')
	               ? span_head(line, size)
	               : SPAN("");
}

/*
 * Appends the keys in one line's part of a record. `*braces` counts the `{ .field = ` that are
 * open, from one line to the next.
 */
void bpftrace_add_keys(struct spans *keys, struct span text, size_t *braces);

#endif
