/* The threads of `py-spy dump` and of Python's faulthandler. */
#include "formats/python.h"
#include "formats/threads/dump.h"

#define PY_SPY_INDENT 4

/* The variables of --locals are indented further. The frames of --native have no line, and stay as
 * they are. */
enum line_use read_py_spy_line(struct thread_dump *dump, struct span line)
{
	size_t indent = span_leading(line, is_blank);
	struct span text = span_after(line, indent);
	struct frame frame = frame_parse(text);

	if (indent == PY_SPY_INDENT && frame.file.size)
		ARRAY_PUSH(dump->frames,
		           python_frame(dump->sink,
		                        span_between(text.data, span_end(frame.function)),
		                        frame.file, frame.line));
	else if (indent == PY_SPY_INDENT)
		thread_add_frame(dump, text);
	return indent ? LINE_TAKEN : LINE_ENDS;
}

/*
 * A traceback has a comma before `in`.
 *
 *       File "/srv/shop.py", line 20 in knead
 */
enum line_use read_faulthandler_line(struct thread_dump *dump, struct span line)
{
	struct span text = span_trim_start(line), file, number;
	const char *end = span_find(text, SPAN("\", line "));
	uint64_t value;

	if (text.size == line.size)
		return LINE_ENDS;
	if (span_equal(text, SPAN("...")))
		thread_add_frame(dump, SPAN(TRUNCATED_NAME));
	if (!span_skip(&text, SPAN("File \"")) || !end || end < text.data)
		return LINE_TAKEN;
	file = span_between(text.data, end);
	text = span_between(end + sizeof "\", line", span_end(text));
	number = span_take_word(&text);
	if (span_last(number) != ',' && span_skip(&text, SPAN(" in ")))
		ARRAY_PUSH(dump->frames,
		           python_frame(dump->sink, text, file,
		                        span_to_u64(number, &value) && value <= INT64_MAX
		                                ? (int64_t)value
		                                : 0));
	return LINE_TAKEN;
}
