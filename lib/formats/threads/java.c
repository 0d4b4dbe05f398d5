/* The threads of jstack, `kill -3` and jcmd, as text and as JSON. */
#include "formats/threads/dump.h"
#include "io/json.h"

/*
 * A loader or a module may stand before the class or the file:
 *
 *     app//shop.Cart.add(Cart.java:3)
 *     java.lang.Thread.run(java.base@17.0.2/Thread.java:840)
 */
static void name_java_frame(struct thread_dump *dump, struct span text)
{
	const char *open = span_find_last(text, '(');
	struct span name = span_between(text.data, open ? open : span_end(text));
	struct span source = span_after(text, name.size + 1);
	const char *dot = span_find_last(name, '.');
	struct span class = span_between(name.data, dot ? dot : name.data);

	buffer_set(&dump->text, path_base_name(java_class_without_suffix(class)));
	buffer_add(&dump->text, span_after(name, class.size));
	thread_add_frame(dump, buffer_span(&dump->text));
	span_chop(&source, SPAN(")"));
	thread_set_position(dump, path_base_name(source));
}

/* Adds a frame such as `java.base/java.lang.Thread.run(Thread.java:840)`. */
static void add_java_frame(struct thread_dump *dump, struct span text)
{
	uint32_t id = interner_add(&dump->java_lines, text);

	if (id < dump->java_frames.count) {
		ARRAY_PUSH(dump->frames, dump->java_frames.items[id]);
		return;
	}
	name_java_frame(dump, text);
	ARRAY_PUSH(dump->java_frames, ARRAY_LAST(dump->frames));
}

/* JDK 21's jcmd writes no `at`. A carrier calls the frames of its virtual thread, which follow its
 * own. */
enum line_use read_java_line(struct thread_dump *dump, struct span line)
{
	struct span text = span_trim_start(line);
	bool is_indented = text.size < line.size;

	if (span_skip(&text, SPAN("at ")) ||
	    (dump->kind == JCMD && is_indented && span_last(text) == ')' && text.data[0] != '-'))
		add_java_frame(dump, text);
	else if (span_skip(&text, SPAN("java.lang.Thread.State:")))
		buffer_set(&dump->state, span_take_word(&text));
	else if (span_starts(text, SPAN("Carrying virtual thread")))
		buffer_set(&dump->state, SPAN("RUNNABLE"));
	else if (span_starts(text, SPAN("Mounted virtual thread")))
		dump->carrier_frames = dump->frames.count;
	else if (!is_indented && !span_starts(text, SPAN("- ")))
		return LINE_ENDS;
	return LINE_TAKEN;
}

enum { DOCUMENT = 1, DUMP, CONTAINERS, CONTAINER, THREADS, THREAD, NAME, STATE, STACK, FRAME };

static bool take(void *context, const struct json_value *value)
{
	struct thread_dump *dump = context;

	if (value->id == FRAME)
		add_java_frame(dump, value->text);
	else if (value->id == NAME || value->id == STATE)
		buffer_set(value->id == NAME ? &dump->name : &dump->state, value->text);
	else if (value->id == THREAD && value->token == JSON_OPEN)
		thread_start(dump, &(struct thread_header){ JCMD, SPAN(""), SPAN(""), SPAN("") });
	else if (value->id == THREAD)
		return thread_end(dump);
	return true;
}

bool read_java_json(struct thread_dump *dump, struct input *input, uint64_t *line)
{
	/* clang-format off */
	static const struct json_path paths[] = {
		{ JSON_DOCUMENT, JSON_ITEM,                JSON_OBJECT, DOCUMENT },
		{ DOCUMENT,      SPAN("threadDump"),       JSON_OBJECT, DUMP },
		{ DUMP,          SPAN("threadContainers"), JSON_ARRAY,  CONTAINERS },
		{ CONTAINERS,    JSON_ITEM,                JSON_OBJECT, CONTAINER },
		{ CONTAINER,     SPAN("threads"),          JSON_ARRAY,  THREADS },
		{ THREADS,       JSON_ITEM,                JSON_OBJECT, THREAD },
		{ THREAD,        SPAN("name"),             JSON_STRING, NAME },
		{ THREAD,        SPAN("state"),            JSON_STRING, STATE },
		{ THREAD,        SPAN("stack"),            JSON_ARRAY,  STACK },
		{ STACK,         JSON_ITEM,                JSON_STRING, FRAME },
	};
	/* clang-format on */
	const struct json_reader reader = { .noun = "thread dump",
		                            .paths = paths,
		                            .path_count = LENGTH(paths),
		                            .nesting_limit = JSON_USUAL_NESTING_LIMIT,
		                            .takes_several = true,
		                            .take = take,
		                            .context = dump,
		                            .error = &dump->parser->error };

	return json_read(input, &reader, 1, line);
}
