/*
 * A row is a sample. Each value is written once with an id, and as a ref from then on:
 *
 *     <row><thread id="2" fmt="main 0x8480c1 (shop, pid: 49374)">...</thread>
 *       <weight id="9" fmt="1.00 ms">1000000</weight><backtrace id="10">
 *         <frame id="11" name="price" addr="0x102af5d99"><binary id="12" name="shop"/></frame>
 *         <frame id="13" name="main" addr="0x102af5fa0"><binary
 * ref="12"/></frame></backtrace></row> <row><thread ref="2"/><weight ref="9"/><backtrace
 * ref="10"/></row>
 *
 * Xcode 26 wraps the backtrace in a <tagged-backtrace>, and Xcode 27 puts the frames straight in
 * that. Early versions have lists of decimal <text-addresses> in place of frames.
 */
#include <inttypes.h>

#include "base/id_map.h"
#include "formats/macos/macos.h"
#include "io/xml.h"

/* Lists of addresses can be repeated by reference, so a small file could claim any depth. */
#define DEPTH_LIMIT 1000000
#define AGAIN "; export it again"

enum kind { OTHER, SCHEMA, ROW, THREAD, TIME, STACK, ADDRESSES, FRAME, BINARY, KINDS };

struct element {
	enum kind kind;
	bool has_id, is_reference;
	uint64_t id;
	/* A thread's or frame's frame; or an index into `weights`, `stacks` or `texts`. */
	uint32_t value;
	uint32_t parts[KINDS]; /* the value of its last child of each kind, or NO_ID */
	size_t first;          /* where its frames start */
};

/* Some of `frames`, leaf first. */
struct range {
	size_t first, count;
};

struct table {
	const struct macos_options *options;
	struct profile profile;
	struct error *error;
	struct element path[XML_NESTING_LIMIT + 1]; /* the first stands for the document */
	size_t depth;
	struct id_map values[KINDS];
	struct interner texts;
	ARRAY(uint64_t) weights;
	ARRAY(struct range) stacks;
	struct frames frames, stack;
	struct buffer name;
	bool has_schema;
};

static enum kind kind_of(const char *name)
{
	static const struct {
		const char *name;
		enum kind kind;
	} kinds[] = {
		{ "row", ROW },
		{ "thread", THREAD },
		{ "weight", TIME },
		{ "backtrace", STACK },
		{ "tagged-backtrace", STACK },
		{ "frame", FRAME },
		{ "binary", BINARY },
		{ "text-addresses", ADDRESSES },
		{ "schema", SCHEMA },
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

static bool define(struct table *table, struct element *element, const char **attributes)
{
	struct span name = attribute(attributes, element->kind == THREAD ? "fmt" : "name");

	if (element->kind == SCHEMA &&
	    !(table->has_schema = span_equal(name, SPAN("time-profile"))))
		return FAIL(table->error, "this is the table '%s'; %s", EXCERPT(name),
		            XCTRACE_TABLE_ADVICE);
	if (element->kind == FRAME && !name.size)
		name = attribute(attributes, "addr");
	if (element->kind == THREAD)
		element->value = profile_frame(&table->profile, name);
	else if (element->kind == FRAME || element->kind == BINARY)
		element->value = interner_add(&table->texts, name);
	return true;
}

static bool on_open(void *context, const char *name, const char **attributes)
{
	struct table *table = context;
	struct element *element = &table->path[++table->depth];
	const char *reference, *id;

	if ((element->kind = kind_of(name)) == OTHER)
		return true;
	reference = xml_attribute(attributes, "ref");
	id = reference ? reference : xml_attribute(attributes, "id");
	element->is_reference = reference != NULL;
	element->has_id = id != NULL;
	element->first = table->frames.count;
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
	ARRAY_PUSH(table->stacks, (struct range){ first, table->frames.count - first });
	return (uint32_t)table->stacks.count - 1;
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
			ARRAY_PUSH(table->frames,
			           profile_frame(&table->profile, buffer_span(&table->name)));
	}
	return true;
}

static bool repeat_addresses(struct table *table, struct range addresses, size_t first)
{
	if (table->frames.count - first + addresses.count > DEPTH_LIMIT)
		return FAIL(table->error, "a backtrace is deeper than the limit of 1,000,000");
	for (size_t i = 0; i < addresses.count; i++)
		ARRAY_PUSH(table->frames, table->frames.items[addresses.first + i]);
	return true;
}

/* A <sentinel/> may stand in place of any part of a row. */
static bool add_row(struct table *table, const uint32_t *parts)
{
	struct range range = { 0 };
	struct frames *stack = &table->stack;

	if (!table->has_schema)
		return FAIL(table->error, "a row comes before any schema; %s",
		            XCTRACE_TABLE_ADVICE);
	if (parts[TIME] == NO_ID)
		return FAIL(table->error, "a row has no weight; %s", XCTRACE_TABLE_ADVICE);
	if (parts[STACK] != NO_ID)
		range = table->stacks.items[parts[STACK]];
	stack->count = 0;
	if (table->options->by_thread && parts[THREAD] != NO_ID)
		ARRAY_PUSH(*stack, parts[THREAD]);
	ARRAY_RESERVE(*stack, range.count);
	while (range.count--)
		stack->items[stack->count++] = table->frames.items[range.first + range.count];
	profile_add(&table->profile, stack->items, stack->count,
	            WEIGHT(table->weights.items[parts[TIME]]));
	return true;
}

/* Gives an element that is no reference its value, now that all of it has been read. */
static bool complete(struct table *table, struct element *element, struct span text)
{
	uint32_t binary = element->parts[BINARY];
	uint64_t number;

	switch (element->kind) {
	case ROW:
		return add_row(table, element->parts);
	case TIME:
		if (!take_number(table, &text, &number))
			return false;
		element->value = (uint32_t)table->weights.count;
		ARRAY_PUSH(table->weights, number);
		return true;
	case FRAME:
		element->value = macos_frame(
			&table->profile,
			binary == NO_ID ? SPAN("") : interner_get(&table->texts, binary),
			interner_get(&table->texts, element->value), &table->name);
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
	if (parent->kind != STACK)
		return true;
	if (element->kind == FRAME)
		ARRAY_PUSH(table->frames, element->value);
	return element->kind != ADDRESSES || !element->is_reference ||
	       repeat_addresses(table, table->stacks.items[element->value], parent->first);
}

static void release_table(struct table *table)
{
	profile_release(&table->profile);
	for (size_t i = 0; i < KINDS; i++)
		id_map_release(&table->values[i]);
	interner_release(&table->texts);
	ARRAY_RELEASE(table->weights);
	ARRAY_RELEASE(table->stacks);
	ARRAY_RELEASE(table->frames);
	ARRAY_RELEASE(table->stack);
	buffer_release(&table->name);
}

static bool load_table(struct parser *parser, struct input *input, uint64_t *line)
{
	static const struct xml_handler handler = { on_open, on_close };
	struct table table = { .options = parser->options, .error = &parser->error };
	struct unit unit = unit_of(SPAN("cpu"), SPAN("nanoseconds"));
	bool ok = xml_parse(input, &handler, &table, line, &parser->error) &&
	          (table.has_schema ||
	           FAIL(&parser->error,
	                "it has no table; record with the Time Profiler template, and %s",
	                XCTRACE_TABLE_ADVICE));

	if (ok) {
		parser_select(parser, NULL, SPAN(""), &unit);
		parser_take_stacks(parser, &table.profile, table.profile.added);
	}
	release_table(&table);
	return ok;
}

const struct format xctrace_format = {
	.probe = &xctrace_probe,
	.defaults = &(const struct macos_options){ 0 },
	.whole = &(const struct file_format){ .load = load_table },
};
