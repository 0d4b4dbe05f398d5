#include "formats/threads/header.h"

/* Takes the bytes at the start that pass `test`. */
static struct span take_while(struct span *text, bool (*test)(char))
{
	struct span taken = span_head(*text, span_leading(*text, test));

	*text = span_after(*text, taken.size);
	return taken;
}

/* Takes all up to the last quote, and returns what lies between that and the first. A name may hold
 * more. */
static struct span take_quoted(struct span *text)
{
	const char *first = memchr(text->data, '"', text->size), *last = span_find_last(*text, '"');

	if (first == last)
		return SPAN("");
	*text = span_between(last + 1, span_end(*text));
	return span_between(first + 1, last);
}

static bool is_in_java_state(char c)
{
	return (c >= 'A' && c <= 'Z') || c == '_';
}

/*
 *     "main" #1 prio=5 os_prio=0 tid=0x00007f10c8011000 nid=0x51 runnable
 *     #42 "" virtual WAITING 2025-01-02T18:24:47Z
 */
static enum dump_kind read_java(struct span line, struct thread_header *header)
{
	bool is_jcmd = span_skip(&line, SPAN("#"));
	const char *start;

	if (is_jcmd && !(take_while(&line, is_digit).size && span_skip(&line, SPAN(" "))))
		return NO_DUMP;
	start = line.data;
	header->name = take_quoted(&line);
	if (line.data == start || *start != '"')
		return NO_DUMP;
	if (!is_jcmd)
		return span_find(line, SPAN(" tid=0x")) ? JSTACK : NO_DUMP;
	span_skip(&line, SPAN(" virtual"));
	header->state = span_take_word(&line);
	return !header->state.size || span_all(header->state, is_in_java_state) ? JCMD : NO_DUMP;
}

/*     goroutine 7 gp=0xc000003340 m=nil [chan receive, 2 minutes]:    */
static enum dump_kind read_goroutine(struct span line, struct thread_header *header)
{
	const char *labels;

	header->id = take_while(&line, is_digit);
	if (!header->id.size ||
	    !(span_starts(line, SPAN(" [")) || span_starts(line, SPAN(" gp="))) ||
	    span_last(line) != ':')
		return NO_DUMP;
	span_take_until(&line, '[');
	line = span_take_until(&line, ']');
	header->state = span_take_until(&line, ',');
	if ((labels = span_find(header->state, SPAN(" labels:"))))
		header->state = span_between(header->state.data, labels);
	return GOROUTINE;
}

static bool is_in_id(char c)
{
	return is_hex(c) || c == 'x';
}

static bool is_in_python_state(char c)
{
	return (c >= 'a' && c <= 'z') || c == '+';
}

/*
 *     Thread 0x00007fa3621016c0 [server] (most recent call first):
 *     Thread 5835 (active+gil): "server"
 *     Thread 7 (Thread 0x7ffac94196c0 (LWP 8276) "server"):
 */
static enum dump_kind read_thread(struct span line, struct thread_header *header)
{
	const char *lwp;
	struct span rest;

	if (!(header->id = take_while(&line, is_in_id)).size)
		return NO_DUMP;
	if (span_chop(&line, SPAN(" (most recent call first):"))) {
		if (span_skip(&line, SPAN(" [")) && span_chop(&line, SPAN("]")))
			header->name = line;
		return FAULTHANDLER;
	}
	if (!span_skip(&line, SPAN(" (")))
		return NO_DUMP;
	rest = line;
	header->name = take_quoted(&rest);
	rest = line;
	header->state = take_while(&rest, is_in_python_state);
	if (header->state.size && (span_equal(rest, SPAN(")")) || span_starts(rest, SPAN("): \""))))
		return PY_SPY;
	header->state.size = 0;
	if ((lwp = span_find(line, SPAN("LWP ")))) {
		rest = span_between(lwp + sizeof "LWP", span_end(line));
		header->id = take_while(&rest, is_digit);
	}
	return span_ends(line, SPAN("):")) && (lwp || span_starts(line, SPAN("Thread ")) ||
	                                       span_starts(line, SPAN("process ")))
	               ? GDB
	               : NO_DUMP;
}

static enum dump_kind read_header(struct span line, struct thread_header *header)
{
	span_skip(&line, SPAN("(gdb) "));
	if (span_starts(line, SPAN("\"")) || span_starts(line, SPAN("#")))
		return read_java(line, header);
	if (span_skip(&line, SPAN("goroutine ")))
		return read_goroutine(line, header);
	if (span_skip(&line, SPAN("Thread ")) || span_skip(&line, SPAN("Current thread ")))
		return read_thread(line, header);
	if (span_equal(line, SPAN("Stack (most recent call first):"))) {
		header->name = SPAN("thread");
		return FAULTHANDLER;
	}
	if (span_skip(&line, SPAN("TID ")))
		return (header->id = take_while(&line, is_digit)).size &&
		                       span_equal(line, SPAN(":"))
		               ? EU_STACK
		               : NO_DUMP;
	return (header->id = take_while(&line, is_digit)).size && span_starts(line, SPAN(" @"))
	               ? GO_RECORD
	               : NO_DUMP;
}

struct thread_header thread_header_of(struct span line)
{
	struct thread_header header = { NO_DUMP, SPAN(""), SPAN(""), SPAN("") };

	header.kind = read_header(line, &header);
	return header;
}
