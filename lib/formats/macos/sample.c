/*
 * The call graph has a tree for each thread. Counts include children, and a level is two columns:
 *
 *     Call graph:
 *         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
 *         + 825 start  (in libdyld.dylib) + 1  [0x7fff737cf3d5]
 *         +   820 main  (in rg) + 41  [0x10384b549]
 *         +   ! 820 read  (in libsystem_kernel.dylib) + 10  [0x7fff73904ef2]
 *
 *     Total number in stack (recursive counted multiple, when >=5):
 */
#include "base/scan.h"
#include "formats/table.h"
#include "read/call_stack.h"

#define LEVEL_WIDTH 2
#define TAB_WIDTH 8
#define AGAIN "; give the report as sample wrote it"

struct graph {
	struct sink *sink;
	struct error *error;
	bool is_open;     /* the lines are those of a call graph */
	bool is_complete; /* a call graph has ended, and no other report has started */
	size_t margin;    /* the column of a thread's count */
	int64_t interval; /* in nanoseconds; 0 if the report does not say */
	uint32_t thread;
	/* From the thread to the last line's frame: each count, less its children's so far. */
	ARRAY(uint64_t) path;
	struct call_stack calls;
};

/* Adds the stacks of the open frames below `depth`, whose children have all been read. */
static void close_frames(struct graph *graph, size_t depth)
{
	bool weighs_time = graph->sink->options->weight == WEIGH_TIME && graph->interval;

	while (graph->path.count > depth) {
		weight value = WEIGHT(graph->path.items[--graph->path.count]);
		struct sample sample = { .thread = graph->thread, .time = NO_TIME, .value = value };

		if (!value)
			continue;
		if (weighs_time)
			sample.value = weight_scale(value, graph->interval, 1, ROUND_NEAREST);
		sample.stack = call_stack_id(&graph->calls, graph->sink, 0, graph->path.count);
		sink_add(graph->sink, sample);
	}
}

/* The first 0xHEX after `mark`, or `otherwise`. */
static struct span hex_after(struct span text, struct span mark, struct span otherwise)
{
	const char *at = span_find(text, mark);

	if (!at)
		return otherwise;
	text = span_between(at + mark.size, span_end(text));
	if (!span_starts(text, SPAN("0x")))
		return otherwise;
	return span_head(text, 2 + span_leading(span_after(text, 2), is_hex));
}

/* Takes a module's name and the `)` after it. The name may have parentheses of its own. */
static struct span take_module(struct span *text)
{
	const char *start = text->data;
	struct span part;

	do
		part = span_take_until(text, ')');
	while (text->size && !span_starts(*text, SPAN(" +")) && !span_starts(*text, SPAN("  ")));
	return span_between(start, span_end(part));
}

/* The first `mark` in `text`, or NULL. A mark is two spaces, a bracket and more. */
static const char *find_mark(struct span text, struct span mark)
{
	const char *at = text.data;

	/* Names seldom have a bracket, so memchr() beats a search for all of it. */
	while ((at = memchr(at, mark.data[2], (size_t)(span_end(text) - at)))) {
		if (at - text.data >= 2 && span_starts(span_between(at - 2, span_end(text)), mark))
			return at - 2;
		at++;
	}
	return NULL;
}

/* The position follows the addresses. */
static void find_source(struct span text, struct frame *frame)
{
	const char *end = span_find(text, SPAN("]  "));
	struct span source = end ? span_between(end + 3, span_end(text)) : SPAN("");
	struct span file = span_head(source, source.size - span_trailing(source, is_digit));
	uint64_t line;

	if (span_to_u64(span_after(source, file.size), &line) && line && line <= INT64_MAX &&
	    span_chop(&file, SPAN(":"))) {
		frame->file = file;
		frame->line = (int64_t)line;
	}
}

/*
 *     main  (in rg) + 41,57  [0x10384b549,0x10384b559]  main.rs:12
 *     ???  (in Shop Helper (GPU))  load address 0x1073ea000 + 0x65601  [0x10744f601]
 *     ???  (in <unknown binary>)  [0x10d3c81e4]
 */
static uint32_t name_frame(struct graph *graph, struct span text)
{
	const struct span in = SPAN("  (in ");
	const char *module_mark = find_mark(text, in);
	const char *end = module_mark ? module_mark : find_mark(text, SPAN("  [0x"));
	struct span function = span_between(text.data, end ? end : span_end(text));
	struct span rest = span_after(text, function.size), module = SPAN("");
	struct frame frame;

	if (span_skip(&rest, in))
		module = take_module(&rest);
	if (span_equal(module, SPAN("<unknown binary>")))
		module.size = 0;
	if (span_equal(function, SPAN("???"))) {
		function = hex_after(rest, SPAN("["), function);
		if (module.size)
			function = hex_after(rest, SPAN(" + "), function);
	}
	frame = (struct frame){ .module = module, .function = function };
	if (graph->sink->options->lines)
		find_source(rest, &frame);
	return sink_frame(graph->sink, &frame);
}

/* Takes the blanks and the marks that draw the tree, and returns their width. */
static size_t take_indent(struct span *line)
{
	static const bool is_indent[256] = {
		[' '] = true, ['+'] = true, ['!'] = true, [':'] = true, ['|'] = true
	};
	size_t size = 0, tabs_width = 0;

	for (;; size++) {
		/* The LF after the line stops this. */
		while (is_indent[(uint8_t)line->data[size]])
			size++;
		if (size >= line->size || line->data[size] != '\t')
			break;
		tabs_width += TAB_WIDTH - 1 - (size + tabs_width) % TAB_WIDTH;
	}
	*line = span_after(*line, size);
	return size + tabs_width;
}

static bool read_node(struct graph *graph, size_t column, struct span text)
{
	struct span rest = text;
	size_t depth;
	uint64_t count;

	if (!span_to_u64(span_take_word(&rest), &count) || count > INT64_MAX ||
	    !(rest = span_trim_start(rest)).size)
		return FAIL(graph->error, "expected a count and a frame, not '%s'" AGAIN,
		            EXCERPT(text));
	if (!graph->path.count)
		graph->margin = column;
	depth = (column - graph->margin) / LEVEL_WIDTH;
	if (column != graph->margin + depth * LEVEL_WIDTH || depth > graph->path.count ||
	    (!depth && find_mark(rest, SPAN("  (in "))))
		return FAIL(graph->error, "the indent of '%s' fits no line above it" AGAIN,
		            EXCERPT(text));
	close_frames(graph, depth);
	if (!depth) {
		graph->thread = sink_thread(graph->sink, 0, rest);
		ARRAY_PUSH(graph->path, count);
		return true;
	}
	if (count > ARRAY_LAST(graph->path))
		return FAIL(graph->error, "with '%s', children count more than their parent" AGAIN,
		            EXCERPT(text));
	ARRAY_LAST(graph->path) -= count;
	ARRAY_PUSH(graph->path, count);
	call_stack_cut(&graph->calls, depth - 1);
	call_stack_push(&graph->calls, name_frame(graph, rest));
	return true;
}

/* Reads the end of `Analysis of sampling rg (pid 64751) every 1 millisecond`. */
static int64_t interval_in(struct span title)
{
	struct span name = span_last_word(title);
	struct measure measure = unit_measure(name);
	weight count;

	title = span_trim_end(span_between(title.data, name.data));
	if (measure.quantity != QUANTITY_TIME || !weight_parse(span_last_word(title), &count) ||
	    count < 0)
		return 0;
	return time_of(weight_scale(count, measure.size, WEIGHT_ONE, ROUND_NEAREST));
}

/* Every thread is sampled, whether it runs or waits. */
static void start_graph(struct graph *graph)
{
	struct unit unit = { .sampling = sampling_of(SPAN("wall"), graph->interval) };

	if (graph->sink->options->weight == WEIGH_TIME && graph->interval)
		unit = unit_of(SPAN("wall"), SPAN("nanoseconds"));
	sink_select(graph->sink, SPAN("wall"), &unit);
}

static bool ends_graph(struct span text)
{
	return span_starts(text, SPAN("Total number in stack")) ||
	       span_starts(text, SPAN("Sort by top of stack")) ||
	       span_starts(text, SPAN("Binary Images:"));
}

static bool read_line(struct graph *graph, struct span line)
{
	size_t column;

	line = span_trim_end(line);
	column = take_indent(&line);
	if (!graph->is_open) {
		bool is_title = span_starts(line, SPAN("Analysis of sampling "));

		graph->is_open = span_equal(line, SPAN("Call graph:"));
		graph->is_complete &= !graph->is_open && !is_title;
		if (is_title)
			graph->interval = interval_in(line);
		if (graph->is_open)
			start_graph(graph);
		return true;
	}
	if (!ends_graph(line))
		return !line.size || read_node(graph, column, line);
	close_frames(graph, 0);
	graph->is_open = false;
	graph->is_complete = true;
	return true;
}

/* A line that is cut short would be blamed for the wrong fault. */
static bool take_line(void *graph, struct span line, bool is_cut)
{
	return read_line(graph, line) || is_cut;
}

static bool read_reports(struct graph *graph, struct input *input, uint64_t *line)
{
	bool ok = input_each_line(input, take_line, graph, line, graph->error);

	if (!ok || graph->is_complete)
		return ok;
	*line = graph->is_open ? *line : 0;
	return FAIL(
		graph->error, "%s" AGAIN,
		graph->is_open
			? "the call graph is truncated: no 'Total number in stack' follows it"
			: "there is no 'Call graph:', so it is truncated or no report of sample");
}

static bool load_reports(struct parser *parser, struct input *input, uint64_t *line)
{
	struct graph graph = { .sink = &parser->sink, .error = &parser->error };
	bool ok = read_reports(&graph, input, line);

	ARRAY_RELEASE(graph.path);
	call_stack_release(&graph.calls);
	return ok;
}

const struct format sample_format = {
	.probe = &sample_probe,
	.whole = &(const struct file_format){ .load = load_reports },
	.knows = KNOWS_THREAD | KNOWS_LINE,
};
