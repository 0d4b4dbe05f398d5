/* Go's goroutines, from a panic, a signal or a profile in text. They are named as in pprof. */
#include "formats/threads/dump.h"

static void add_go_frame(struct thread_dump *dump, struct span function, struct span position)
{
	if (span_equal(function, SPAN("runtime.goexit")))
		return;
	thread_add_frame(dump,
	                 span_equal(function, SPAN("panic")) ? SPAN("runtime.gopanic") : function);
	thread_set_position(dump, position);
}

static struct span before(struct span text, struct span mark)
{
	const char *end = span_find(text, mark);

	return end ? span_between(text.data, end) : text;
}

/*
 *     main.(*Till).Pay(0xc000012345, {0x4b1f20, 0x3})
 *             /srv/shop/main.go:18 +0x3d fp=0x7fff160bff00
 */
enum line_use read_goroutine_line(struct thread_dump *dump, struct span line)
{
	const char *open = span_find_last(line, '(');

	if (dump->pending.size) {
		if (!span_leading(line, is_blank))
			return LINE_ENDS;
		add_go_frame(dump, buffer_span(&dump->pending),
		             before(before(span_trim_start(line), SPAN(" +0x")), SPAN(" fp=")));
		dump->pending.size = 0;
	} else if (span_starts(line, SPAN("...")) && span_ends(line, SPAN("elided..."))) {
		thread_add_frame(dump, SPAN(TRUNCATED_NAME));
	} else if (open && span_last(line) == ')' && !is_blank(line.data[0]) &&
	           !span_starts(line, SPAN("created by "))) {
		buffer_set(&dump->pending, span_between(line.data, open));
	} else {
		return LINE_ENDS;
	}
	return LINE_TAKEN;
}

/*     #	0x4df464	main.(*Shelf[...]).Take+0x24	example.com/bakery/main.go:17    */
enum line_use read_go_record_line(struct thread_dump *dump, struct span line)
{
	const char *offset;
	struct span rest;

	if (!span_skip(&line, SPAN("#")))
		return LINE_ENDS;
	if (!name_is_address(span_take_word(&line)))
		return LINE_TAKEN;
	offset = span_find(line, SPAN("+0x"));
	rest = span_between(offset ? offset : span_end(line), span_end(line));
	line = span_trim(span_between(line.data, rest.data));
	span_take_word(&rest);
	add_go_frame(dump, line, span_trim(rest));
	return LINE_TAKEN;
}
