#include "formats/dtrace/shape.h"

struct keys keys_with(struct keys keys, const struct dtrace_line *line, unsigned count)
{
	uint64_t taken = ((uint64_t)1 << count) - 1;
	unsigned shift = MIN(keys.count, DTRACE_MOST_FIELDS);

	return (struct keys){ keys.count + count, keys.strings | (line->strings & taken) << shift,
		              keys.wide | (line->wide & taken) << shift };
}

bool keys_start(struct keys all, struct keys start)
{
	uint64_t compared = ((uint64_t)1 << MIN(start.count, 63)) - 1;

	return start.count <= all.count && (all.strings & compared) == start.strings &&
	       (all.wide & compared) == start.wide;
}

bool keys_equal(struct keys a, struct keys b)
{
	return a.count == b.count && a.strings == b.strings;
}

/* The keys of `line`, which follows a value, if it starts a record and is not a whole row. */
static struct keys keys_after_value(struct dtrace_line *line, const struct dtrace_line *next)
{
	bool is_row = dtrace_are_rows(line, next) && line->strings;

	if (line->kind == DTRACE_TEXT && line->indent == 2 && !dtrace_is_symbol(line->text))
		dtrace_read_fields(line);
	if (line->kind != DTRACE_FIELDS || next->kind == DTRACE_END || is_row)
		return (struct keys){ 0 };
	return keys_with((struct keys){ 0 }, line, line->count);
}

struct keys dtrace_guess_leading_keys(struct span text)
{
	struct dtrace_line line, next;
	bool has_frames = false, has_value = false, in_histogram = false;

	while (text.size) {
		dtrace_read_line(span_take_line(&text), &line);
		has_frames = has_frames || (dtrace_is_frame(&line) && dtrace_is_symbol(line.text));
		if (!has_frames || line.kind == DTRACE_NOTICE)
			continue;
		dtrace_peek(text, false, &next);
		if (has_value)
			return keys_after_value(&line, &next);
		in_histogram |= line.kind == DTRACE_HISTOGRAM;
		has_value = in_histogram ? line.kind == DTRACE_BLANK
		                         : line.values && !dtrace_is_frame(&next) &&
		                                   next.kind != DTRACE_HISTOGRAM;
	}
	return (struct keys){ 0 };
}

size_t dtrace_cut(const struct shape *shape, struct span text)
{
	struct dtrace_line window[3] = { 0 }; /* a line, and the two after it */
	weight count;

	while (text.size) {
		const struct dtrace_line *line = &window[0], *next = &window[1];
		size_t end = text.size;

		memmove(window + 1, window, 2 * sizeof *window);
		dtrace_read_line(span_take_last_line(&text), window);
		if (!shape->values) {
			if (next->kind == DTRACE_BLANK && line->kind == DTRACE_TEXT &&
			    window[2].kind != DTRACE_END &&
			    dtrace_histogram_row(line->text, &count) && !count)
				return end;
		} else if (line->values && shape->before.wide) {
			if (next->values && next->count == shape->before.count &&
			    dtrace_is_frame(&window[2]))
				return end;
		} else if (line->values && window[2].kind != DTRACE_END &&
		           window[2].kind != DTRACE_HISTOGRAM &&
		           (next->kind == DTRACE_BLANK || next->kind == DTRACE_FIELDS)) {
			return end;
		}
	}
	return 0;
}
