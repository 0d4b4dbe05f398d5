/* The threads of gdb's `thread apply all bt` and of eu-stack. */
#include "formats/threads/dump.h"
#include "profile/brackets.h"

/* Takes `#N` and any address. Only the next number is a frame, since gdb prints others on its own.
 */
static bool take_number(struct thread_dump *dump, struct span *line)
{
	struct span rest = *line;
	uint64_t number;

	if (!span_skip(&rest, SPAN("#")) || !span_to_u64(span_take_word(&rest), &number) ||
	    number != dump->next_number)
		return false;
	dump->next_number++;
	*line = rest;
	if (name_is_address(span_take_word(&rest)))
		*line = rest;
	*line = span_trim_start(*line);
	return true;
}

/* A function with no name goes by its library. A symbol's version goes, but @plt stays. */
static void add_native_frame(struct thread_dump *dump, struct span function, struct span library)
{
	const char *version = memchr(function.data, '@', function.size);

	if (version && !span_ends(function, SPAN("@plt")))
		function = span_between(function.data, version);
	if ((!function.size || span_equal(function, SPAN("??"))) && library.size) {
		buffer_set(&dump->text, SPAN("["));
		buffer_add(&dump->text, path_base_name(library));
		buffer_add_char(&dump->text, ']');
		function = buffer_span(&dump->text);
	}
	thread_add_frame(dump, span_equal(function, SPAN("??")) ? SPAN("") : function);
}

static bool is_in_parameter(char c)
{
	return is_in_identifier(c) || c == '#' || c == '@' || c == '$' || c == '.' || c == '~';
}

/* True for what follows the ` (` that opens the values, as against a list of types in a name. */
static bool starts_values(struct span text)
{
	size_t size = span_leading(text, is_in_parameter);

	if (size && span_starts(span_after(text, size), SPAN("=")))
		return true;
	span_skip(&text, SPAN("..."));
	return span_skip(&text, SPAN(")")) &&
	       (!text.size || span_starts(text, SPAN(" at ")) || span_starts(text, SPAN(" from ")));
}

/* What follows the last `mark`, if no value does. */
static struct span after_last(struct span text, struct span mark)
{
	struct span found = SPAN("");

	for (const char *at; (at = span_find(text, mark));)
		text = found = span_between(at + mark.size, span_end(text));
	return span_last(found) == ')' ? SPAN("") : found;
}

/*
 * Strings among the values hold unbalanced parentheses, so those are not counted.
 *
 *     #3  0x0000560af57c2401 in rise (name=0x4006 "a)") at oven.cpp:33
 *     #4  0x00007f40e687610b in ?? () from /opt/bakery/libyeast.so
 */
void finish_gdb_frame(struct thread_dump *dump)
{
	struct span text = buffer_span(&dump->pending), values;
	const char *open;

	if (!text.size)
		return;
	span_skip(&text, SPAN("in "));
	for (values = text; (open = span_find(values, SPAN(" (")));)
		if (starts_values(values = span_between(open + 2, span_end(text))))
			break;
	values = open ? values : SPAN("");
	add_native_frame(dump, span_between(text.data, open ? open : span_end(text)),
	                 after_last(values, SPAN(") from ")));
	thread_set_position(dump, after_last(values, SPAN(") at ")));
	dump->pending.size = 0;
}

/* gdb wraps a long frame with three or four blanks. The variables of `bt full` have more. */
enum line_use read_gdb_line(struct thread_dump *dump, struct span line)
{
	size_t indent = span_leading(line, is_blank);

	if (dump->pending.size && (indent == 3 || indent == 4) &&
	    dump->pending.size < RECORD_LIMIT) {
		buffer_add(
			&dump->pending,
			span_after(line, indent - (span_last(buffer_span(&dump->pending)) != '(')));
		return LINE_TAKEN;
	}
	finish_gdb_frame(dump);
	if (take_number(dump, &line))
		buffer_set(&dump->pending, line.size ? line : SPAN("??"));
	else if (span_starts(line, SPAN("(More stack frames follow")))
		thread_add_frame(dump, SPAN(TRUNCATED_NAME));
	else
		return LINE_PASSED;
	return LINE_TAKEN;
}

/*
 *     #2  0x00007fade38a8ce3 - 1 __pthread_clockjoin_ex - /usr/lib/libc.so.6
 *         ./nptl/pthread_join_common.c:102:14
 */
enum line_use read_eu_stack_line(struct thread_dump *dump, struct span line)
{
	struct span rest = span_trim_start(line), library;

	if (rest.size < line.size) {
		/* A column may follow the line. */
		line = rest;
		position_chop_line(&rest);
		library = rest;
		thread_set_position(dump, position_chop_line(&library) ? rest : line);
		return LINE_TAKEN;
	}
	if (!take_number(dump, &line))
		return LINE_PASSED;
	if (span_equal(line, SPAN("- 1")) || span_starts(line, SPAN("- 1 ")))
		line = span_trim_start(span_after(line, sizeof "- 1"));
	library =
		span_starts(line, SPAN("- ")) ? span_after(line, 2) : after_last(line, SPAN(" - "));
	line.size -= library.size ? MIN(library.size + 3, line.size) : 0;
	add_native_frame(dump, line, library);
	return LINE_TAKEN;
}
