/*
 * A row is a sample. Each value is written once with an id, and as a ref from then on:
 *
 *     <row><thread id="2" fmt="main 0x8480c1 (shop, pid: 49374)">...</thread>
 *       <weight id="9" fmt="1.00 ms">1000000</weight><backtrace id="10">
 *         <frame id="11" name="price" addr="0x102af5d99"><binary id="12" name="shop"/></frame>
 *         <frame id="13" name="main" addr="0x102af5fa0"><binary ref="12"/>
 *           <source line="7"><path id="14">/src/main.c</path></source></frame></backtrace></row>
 *     <row><thread ref="2"/><weight ref="9"/><backtrace ref="10"/></row>
 *
 * Xcode 26 wraps the backtrace in a <tagged-backtrace>, and Xcode 27 puts the frames straight in
 * that. Early versions have lists of decimal <text-addresses> in place of frames.
 */
#include <inttypes.h>

#include "formats/table.h"
#include "io/bundle.h"
#include "io/xml.h"

#define AGAIN "; export it again"

enum kind {
	OTHER,
	NODE,
	SCHEMA,
	ROW,
	THREAD,
	TIME,
	AMOUNT,
	STACK,
	ADDRESSES,
	FRAME,
	BINARY,
	SOURCE,
	PATH,
	KINDS
};

struct element {
	enum kind kind;
	bool has_id, is_reference;
	uint64_t id;
	uint32_t value; /* the sink's id for it; or an index into `numbers`, `sources` or `texts` */
	uint32_t parts[KINDS]; /* the value of its last child of each kind, or NO_ID */
	size_t first;          /* where its items start */
};

struct source_line {
	uint64_t line;
	uint32_t path; /* in `texts`, or NO_ID */
};

struct table {
	struct sink *sink;
	struct error *error;
	struct element path[XML_NESTING_LIMIT + 1]; /* the first stands for the document */
	size_t depth;
	struct id_map values[KINDS];
	struct interner texts;
	ARRAY(uint64_t) numbers;
	ARRAY(struct source_line) sources;
	struct frames items; /* of the stacks that are open, leaf first */
	struct buffer name;
	bool has_schema, has_cycles;

	struct buffer xpath;  /* of the table being read */
	bool has_rows;        /* that table */
	struct interner runs; /* those that have had a table with rows */
};

static enum kind kind_of(const char *name)
{
	static const struct {
		const char *name;
		enum kind kind;
	} kinds[] = {
		{ "row", ROW },       { "thread", THREAD },       { "sample-time", TIME },
		{ "weight", AMOUNT }, { "backtrace", STACK },     { "tagged-backtrace", STACK },
		{ "frame", FRAME },   { "binary", BINARY },       { "text-addresses", ADDRESSES },
		{ "source", SOURCE }, { "path", PATH },           { "schema", SCHEMA },
		{ "node", NODE },     { "cycle-weight", AMOUNT },
	};

	for (size_t i = 0; i < LENGTH(kinds); i++)
		if (name[0] == kinds[i].name[0] && strcmp(name, kinds[i].name) == 0)
			return kinds[i].kind;
	return OTHER;
}

static struct span attribute(const char **attributes, const char *name)
{
	const char *value = xml_attribute(attributes, name);

	return span_of(value ? value : "");
}

static bool start_table(struct table *table, struct span name)
{
	bool has_cycles = span_equal(name, SPAN("cpu-profile"));
	struct span event = has_cycles ? SPAN("cycles") : SPAN("cpu");
	struct unit unit = unit_of(event, has_cycles ? SPAN("count") : SPAN("nanoseconds"));

	if (!has_cycles && !span_equal(name, SPAN("time-profile")))
		return FAIL(table->error, "this is the table '%s'; %s", EXCERPT(name),
		            XCTRACE_TABLE_ADVICE);
	if (table->has_schema && table->has_cycles != has_cycles)
		return FAIL(table->error,
		            "it has both time-profile and cpu-profile tables; export only one");
	table->has_schema = true;
	table->has_cycles = has_cycles;
	if (table->sink->options->weight == WEIGH_SAMPLES)
		unit = (struct unit){ .sampling = sampling_of(event, 0) };
	sink_select(table->sink, event, &unit);
	return true;
}

/* Two tables of one run hold the same samples. An xpath is //trace-toc[1]/run[1]/data[1]/table[11].
 */
static bool start_rows(struct table *table)
{
	struct span xpath = buffer_span(&table->xpath);
	const char *end = span_find(xpath, SPAN("/data"));
	uint32_t count = interner_count(&table->runs);

	table->has_rows = true;
	return !end || interner_add(&table->runs, span_between(xpath.data, end)) == count ||
	       FAIL(table->error,
	            "this is a second table of one run, which would count its samples twice; export one by its number, as in --xpath '%s'",
	            EXCERPT(xpath));
}

static bool define(struct table *table, struct element *element, const char **attributes)
{
	struct span name = attribute(attributes, element->kind == THREAD ? "fmt" : "name");
	struct source_line source = { .path = NO_ID };

	if (element->kind == FRAME && !name.size)
		name = attribute(attributes, "addr");
	if (element->kind == NODE) {
		buffer_set(&table->xpath, attribute(attributes, "xpath"));
		table->has_rows = false;
	}
	if (element->kind == THREAD)
		element->value = sink_thread(table->sink, 0, name);
	if (element->kind == FRAME || element->kind == BINARY)
		element->value = interner_add(&table->texts, name);
	if (element->kind == SOURCE && span_to_u64(attribute(attributes, "line"), &source.line)) {
		element->value = (uint32_t)table->sources.count;
		ARRAY_PUSH(table->sources, source);
	}
	return element->kind != SCHEMA || start_table(table, name);
}

static bool on_open(void *context, const char *name, const char **attributes)
{
	struct table *table = context;
	struct element *element = &table->path[++table->depth];
	const char *reference, *id;

	element->kind = kind_of(name);
	if ((element->kind == TIME && !needs_times(table->sink->options)) ||
	    (element->kind >= SOURCE && !table->sink->options->lines))
		element->kind = OTHER;
	if (element->kind == OTHER)
		return true;
	reference = xml_attribute(attributes, "ref");
	id = reference ? reference : xml_attribute(attributes, "id");
	element->is_reference = reference != NULL;
	element->has_id = id != NULL;
	element->first = table->items.count;
	element->value = NO_ID;
	memset(element->parts, 0xff, sizeof element->parts);
	if (id && !span_to_u64(span_of(id), &element->id))
		return FAIL(table->error, "the id '%s' is not a number" AGAIN,
		            EXCERPT(span_of(id)));
	if (!reference)
		return define(table, element, attributes);
	element->value = id_map_get(&table->values[element->kind], element->id);
	return element->value != NO_ID ||
	       FAIL(table->error, "<%s> has the unknown reference %" PRIu64 AGAIN, name,
	            element->id);
}

static uint32_t end_stack(struct table *table, size_t first)
{
	size_t count = table->items.count - first;

	ARRAY_RESERVE(table->items, 1);
	table->items.count = first;
	frames_reverse(table->items.items + first, count);
	return sink_stack(table->sink, table->items.items + first, count);
}

static bool is_not_space(char c)
{
	return !is_space(c);
}

/* Takes the next word of `text` and the blanks around it, and reads it as a number. */
static bool take_number(struct table *table, struct span *text, uint64_t *number)
{
	struct span word;

	*text = span_after(*text, span_leading(*text, is_space));
	word = span_head(*text, span_leading(*text, is_not_space));
	*text = span_after(*text, word.size);
	*text = span_after(*text, span_leading(*text, is_space));
	return span_to_u64(word, number) ||
	       FAIL(table->error, "expected a whole number, not '%s'" AGAIN, EXCERPT(word));
}

static bool read_addresses(struct table *table, struct span text)
{
	for (uint64_t address; text.size;) {
		if (!take_number(table, &text, &address))
			return false;
		table->name.size = 0;
		buffer_printf(&table->name, "0x%" PRIx64, address);
		if (address)
			ARRAY_PUSH(table->items,
			           profile_frame(table->sink->profile, buffer_span(&table->name)));
	}
	return true;
}

/* A <sentinel/> may stand in place of any part of a row. */
static bool add_row(struct table *table, const uint32_t *parts)
{
	struct sink *sink = table->sink;
	struct sample sample = { parts[STACK], parts[THREAD], NO_TIME, WEIGHT(1) };

	if (!table->has_schema)
		return FAIL(table->error, "a row comes before any schema; %s",
		            XCTRACE_TABLE_ADVICE);
	if (!table->has_rows && !start_rows(table))
		return false;
	if (parts[AMOUNT] == NO_ID)
		return FAIL(table->error, "a row has no weight; %s", XCTRACE_TABLE_ADVICE);
	if (sample.stack == NO_ID)
		sample.stack = sink_stack(sink, NULL, 0);
	if (sample.thread == NO_ID)
		sample.thread = sink_thread(sink, 0, SPAN("[unknown]"));
	if (parts[TIME] != NO_ID)
		sample.time = time_of(table->numbers.items[parts[TIME]]);
	if (sink->options->weight != WEIGH_SAMPLES)
		sample.value = WEIGHT(table->numbers.items[parts[AMOUNT]]);
	sink_add(sink, sample);
	return true;
}

static struct span text_at(const struct table *table, uint32_t index)
{
	return index == NO_ID ? SPAN("") : interner_get(&table->texts, index);
}

static uint32_t name_frame(const struct table *table, const struct element *element)
{
	struct frame frame = { .module = text_at(table, element->parts[BINARY]),
		               .function = text_at(table, element->value) };

	if (element->parts[SOURCE] != NO_ID) {
		const struct source_line *source = &table->sources.items[element->parts[SOURCE]];

		frame.line = (int64_t)MIN(source->line, INT64_MAX);
		frame.file = text_at(table, frame.line ? source->path : NO_ID);
	}
	return sink_frame(table->sink, &frame);
}

/* Gives an element that is no reference its value, now that all of it has been read. */
static bool complete(struct table *table, struct element *element, struct span text)
{
	uint64_t number;

	switch (element->kind) {
	case ROW:
		return add_row(table, element->parts);
	case TIME:
	case AMOUNT:
		if (!take_number(table, &text, &number))
			return false;
		element->value = (uint32_t)table->numbers.count;
		ARRAY_PUSH(table->numbers, number);
		return true;
	case FRAME:
		element->value = name_frame(table, element);
		return true;
	case PATH:
		element->value = interner_add(&table->texts, text);
		return true;
	case SOURCE:
		if (element->value != NO_ID)
			table->sources.items[element->value].path = element->parts[PATH];
		return true;
	case ADDRESSES:
		if (!read_addresses(table, text))
			return false;
		element->value = end_stack(table, element->first);
		return true;
	case STACK:
		element->value = element->parts[STACK] != NO_ID ? element->parts[STACK]
		                                                : end_stack(table, element->first);
		return true;
	default:
		return true;
	}
}

static bool on_close(void *context, struct span text)
{
	struct table *table = context;
	struct element *element = &table->path[table->depth--], *parent = element - 1;

	if (element->kind == OTHER)
		return true;
	if (!element->is_reference && !complete(table, element, text))
		return false;
	if (!element->is_reference && element->has_id && element->value != NO_ID)
		id_map_set(&table->values[element->kind], element->id, element->value);
	parent->parts[element->kind] = element->value;
	if (parent->kind == STACK && (element->kind == FRAME || element->kind == ADDRESSES))
		ARRAY_PUSH(table->items, element->value);
	return true;
}

static void release_table(struct table *table)
{
	for (size_t i = 0; i < KINDS; i++)
		id_map_release(&table->values[i]);
	interner_release(&table->texts);
	ARRAY_RELEASE(table->numbers);
	ARRAY_RELEASE(table->sources);
	ARRAY_RELEASE(table->items);
	buffer_release(&table->name);
	buffer_release(&table->xpath);
	interner_release(&table->runs);
}

static bool load_table(struct parser *parser, struct input *input, uint64_t *line)
{
	struct table table = { .sink = &parser->sink, .error = &parser->error };
	const struct xml_handler handler = { on_open, on_close, &table, &parser->error };
	bool ok = xml_read(input, handler, SPAN("</row>"), parser->job.threads, line) &&
	          (table.has_schema ||
	           FAIL(&parser->error,
	                "it has no table; record with the Time Profiler template, and %s",
	                XCTRACE_TABLE_ADVICE));

	release_table(&table);
	return ok;
}

const struct format xctrace_format = {
	.probe = &xctrace_probe,
	.whole = &(const struct file_format){ .load = load_table },
	.knows = KNOWS_ALL,
};
