#include "formats/dtrace/layout.h"

bool shape_is_free(const struct shape *shape)
{
	for (size_t i = 0; i < shape->line_count; i++)
		if (shape->lines[i].kinds[0] >= FIELD_FREE_KEY)
			return true;
	return false;
}

static bool has_values(const struct shape *shape, const struct dtrace_line *line)
{
	const struct field_line *last = &shape->lines[shape->line_count - 1];
	struct span fields[MOST_FIELDS];

	return line->kind == DTRACE_TEXT &&
	       fields_split(line->whole, last->kinds, last->count, fields);
}

/* True unless the line is unknown, or continues the one above it. */
static bool stands_alone(const struct dtrace_line *line)
{
	return line->kind != DTRACE_END && line->kind != DTRACE_ASIDE &&
	       line->kind != DTRACE_DUMP && line->kind != DTRACE_HISTOGRAM;
}

/*
 * A number below frames is a value, unless it is a key between two stacks. Then frames follow it,
 * or the real value does, or a blank line and a table.
 *
 *   "              kern`copyout+0x9"      "              kern`copyout+0x9"
 *   "             4242"                   "             4242"
 *   "              shop`main+0x40"        "                3"
 */
static bool ends_stack_record(const struct shape *shape, const struct dtrace_line *line)
{
	if (!dtrace_is_sure_frame(&line[-1]) &&
	    !(line[-1].kind == DTRACE_BLANK && dtrace_is_sure_frame(&line[-2])))
		return false;
	if (shape->lines[shape->line_count - 1].kinds[0] == FIELD_FREE_VALUE &&
	    shape->line_count == 1 + shape->leads)
		return true;
	return line[1].kind == DTRACE_BLANK ||
	       (line[1].kind == DTRACE_TEXT &&
	        (!has_values(shape, &line[1]) || dtrace_is_sure_frame(&line[2])));
}

bool layout_is_boundary(const struct layout *layout, const struct dtrace_line *window)
{
	const struct dtrace_line *line = &window[BOUNDARY_LINE];
	const struct shape *shape = &layout->shape;
	weight count;

	if (!layout->has_shape || line->kind != DTRACE_TEXT || !stands_alone(&line[1]) ||
	    !stands_alone(&line[2]))
		return false;
	if (!shape->values)
		return line[1].kind == DTRACE_BLANK && dtrace_histogram_row(line->text, &count) &&
		       !count;
	if (shape->has_stack)
		return ends_stack_record(shape, line) && has_values(shape, line);
	return shape->line_count == 1 && has_values(shape, line) && has_values(shape, &line[1]);
}

size_t layout_cut(const struct layout *layout, struct span text)
{
	struct dtrace_line window[BOUNDARY_WINDOW] = { 0 };
	size_t ends[BOUNDARY_WINDOW] = { 0 };

	while (text.size) {
		memmove(window + 1, window, sizeof window - sizeof *window);
		memmove(ends + 1, ends, sizeof ends - sizeof *ends);
		ends[0] = text.size;
		window[0] = dtrace_line(span_take_last_line(&text), layout->indent);
		if (layout_is_boundary(layout, window))
			return ends[BOUNDARY_LINE];
	}
	return 0;
}
