/*
 * Metadata is a table of strings and then a tree of elements, which as XML would be:
 *
 *     <root><metadata><class name="jdk.types.StackTrace" id="163">
 *       <field name="truncated" class="4"/><field name="frames" class="164" dimension="1"/>
 */
#include "formats/jfr/metadata.h"

/* For elements within elements, and for values within values. Writers use 5 and 3. */
#define NESTING_LIMIT 32

/* The attributes that matter. */
struct element {
	struct span tag, name, id, type_id, is_key, dimension;
};

struct reader {
	struct jfr_metadata *metadata;
	struct cursor *cursor;
	struct spans strings;
};

static void read_strings(struct reader *reader)
{
	struct buffer text = { 0 };
	uint64_t key;

	for (size_t count = cursor_count(reader->cursor); count && !reader->cursor->fault;
	     count--) {
		text.size = 0;
		cursor_string(reader->cursor, &text, &key);
		ARRAY_PUSH(reader->strings,
		           arena_copy(&reader->metadata->texts, buffer_span(&text)));
	}
	buffer_release(&text);
}

static struct span take_text(struct reader *reader)
{
	uint64_t index = cursor_varint(reader->cursor);

	if (index < reader->strings.count)
		return reader->strings.items[index];
	cursor_fail(reader->cursor, "the metadata refers to an unknown string");
	return SPAN("");
}

static struct element take_element(struct reader *reader)
{
	const struct span none = SPAN("");
	struct element element = { take_text(reader), none, none, none, none, none };

	for (size_t count = cursor_count(reader->cursor); count && !reader->cursor->fault;
	     count--) {
		struct span key = take_text(reader), value = take_text(reader);

		if (span_equal(key, SPAN("name")))
			element.name = value;
		else if (span_equal(key, SPAN("id")))
			element.id = value;
		else if (span_equal(key, SPAN("class")))
			element.type_id = value;
		else if (span_equal(key, SPAN("constantPool")))
			element.is_key = value;
		else if (span_equal(key, SPAN("dimension")))
			element.dimension = value;
	}
	return element;
}

static uint64_t id_of(struct reader *reader, struct span text)
{
	uint64_t id;

	if (span_to_u64(text, &id))
		return id;
	cursor_fail(reader->cursor, "the id of a type is not a number");
	return 0;
}

/* JDK 9 and 10 have com.oracle.jdk.* for jdk.*, and com.oracle.jfr.types.* for jdk.types.*. */
static struct span modern_name(struct arena *arena, struct span name)
{
	struct buffer modern = { 0 };

	if (!span_skip(&name, SPAN("com.oracle.jdk.")) &&
	    !span_skip(&name, SPAN("com.oracle.jfr.")))
		return name;
	buffer_set(&modern, SPAN("jdk."));
	buffer_add(&modern, name);
	name = arena_copy(arena, buffer_span(&modern));
	buffer_release(&modern);
	return name;
}

static void add_type(struct reader *reader, const struct element *element)
{
	static const struct {
		const char *name;
		enum jfr_layout layout;
		size_t width;
	} primitives[] = {
		{ "long", JFR_VARINT, 0 },
		{ "int", JFR_VARINT, 0 },
		{ "short", JFR_VARINT, 0 },
		{ "char", JFR_VARINT, 0 },
		{ "boolean", JFR_BYTES, 1 },
		{ "byte", JFR_BYTES, 1 },
		{ "float", JFR_BYTES, 4 },
		{ "double", JFR_BYTES, 8 },
		{ "java.lang.String", JFR_STRING, 0 },
	};
	struct jfr_metadata *metadata = reader->metadata;
	struct jfr_type type = { .name = modern_name(&metadata->texts, element->name),
		                 .first_field = metadata->fields.count };

	for (size_t i = 0; i < LENGTH(primitives); i++) {
		if (strcmp(type.name.data, primitives[i].name) == 0) {
			type.layout = primitives[i].layout;
			type.width = primitives[i].width;
			type.varints = type.layout == JFR_VARINT;
		}
	}
	id_map_add(&metadata->indexes, id_of(reader, element->id), (uint32_t)metadata->types.count);
	ARRAY_PUSH(metadata->types, type);
}

static enum jfr_role role_of(struct span name)
{
	static const struct {
		const char *name;
		enum jfr_role role;
	} roles[] = {
		{ "stackTrace", JFR_STACK },
		{ "eventThread", JFR_THREAD },
		{ "sampledThread", JFR_THREAD },
		{ "thread", JFR_SUBJECT },
		{ "startTime", JFR_START },
		{ "duration", JFR_DURATION },
		{ "state", JFR_STATE },
		{ "samplingPeriod", JFR_SAMPLING_PERIOD },
		{ "lostSamples", JFR_LOST },
		{ "samples", JFR_SAMPLES },
		{ "weight", JFR_WEIGHT },
		{ "tlabSize", JFR_TLAB_SIZE },
		{ "allocationSize", JFR_ALLOCATION_SIZE },
		{ "allocationTime", JFR_ALLOCATION_TIME },
		{ "allocated", JFR_ALLOCATED },
		{ "objectSize", JFR_OBJECT_SIZE },
		{ "size", JFR_SIZE },
		{ "id", JFR_ID },
		{ "value", JFR_VALUE },
		{ "virtual", JFR_VIRTUAL },
		{ "truncated", JFR_TRUNCATED },
		{ "frames", JFR_FRAMES },
		{ "method", JFR_METHOD },
		{ "lineNumber", JFR_LINE },
		{ "type", JFR_TYPE },
		{ "name", JFR_NAME },
		{ "javaName", JFR_NAME },
		{ "osName", JFR_OS_NAME },
		{ "string", JFR_TEXT },
		{ "description", JFR_TEXT },
	};

	for (size_t i = 0; i < LENGTH(roles); i++)
		if (name.data[0] == roles[i].name[0] && strcmp(name.data, roles[i].name) == 0)
			return roles[i].role;
	return JFR_NO_ROLE;
}

static void add_field(struct reader *reader, const struct element *element)
{
	struct jfr_metadata *metadata = reader->metadata;

	if (!metadata->types.count) {
		cursor_fail(reader->cursor, "a field belongs to no type");
		return;
	}
	ARRAY_PUSH(metadata->fields,
	           (struct jfr_field){ .role = role_of(element->name),
	                               .is_key = span_equal(element->is_key, SPAN("true")),
	                               .is_array = span_equal(element->dimension, SPAN("1")),
	                               .type_id = id_of(reader, element->type_id) });
	ARRAY_LAST(metadata->types).field_count++;
}

static void read_elements(struct reader *reader)
{
	size_t unread[NESTING_LIMIT] = { 1 }, depth = 1; /* children, at each open level */

	while (depth && !reader->cursor->fault) {
		struct element element = take_element(reader);

		if (span_equal(element.tag, SPAN("class")))
			add_type(reader, &element);
		else if (span_equal(element.tag, SPAN("field")))
			add_field(reader, &element);
		unread[depth - 1]--;
		if (depth == NESTING_LIMIT)
			cursor_fail(reader->cursor,
			            "the metadata is nested deeper than the limit of 32");
		else
			unread[depth++] = cursor_count(reader->cursor);
		while (depth && !unread[depth - 1])
			depth--;
	}
}

static void link_fields(struct jfr_metadata *metadata, struct jfr_type *type, struct cursor *cursor)
{
	static const struct jfr_type key = { .layout = JFR_VARINT, .varints = 1 };
	struct jfr_field *fields = metadata->fields.items + type->first_field;
	bool is_all_varints = true;

	type->fields = fields;
	for (struct jfr_field *field = fields; field < fields + type->field_count; field++) {
		field->type = jfr_type_with_id(metadata, field->type_id);
		if (!(field->stored = field->is_key ? &key : field->type)) {
			cursor_fail(cursor, "a field has an unknown type id");
			return;
		}
		type->roles[field->role] = field;
		is_all_varints &= field->stored->layout == JFR_VARINT && !field->is_array;
	}
	type->varints = is_all_varints ? type->field_count : 0;
}

/* Raises each type above those of its fields. With a type that contains itself, that never ends. */
static void check_nesting(struct jfr_metadata *metadata, struct cursor *cursor)
{
	for (bool has_risen = true; has_risen && !cursor->fault;) {
		has_risen = false;
		for (size_t i = 0; i < metadata->types.count; i++) {
			struct jfr_type *type = &metadata->types.items[i];

			for (size_t field = 0; type->fields && field < type->field_count; field++) {
				size_t height = type->fields[field].stored->height + 1;

				has_risen |= height > type->height;
				type->height = MAX(type->height, height);
			}
			if (type->height > NESTING_LIMIT)
				cursor_fail(
					cursor,
					"a type contains itself, or is nested deeper than the limit of 32");
		}
	}
}

static void forget_events(struct jfr_metadata *metadata)
{
	for (size_t i = 0; i < metadata->types.count; i++) {
		struct jfr_type *type = &metadata->types.items[i];

		id_map_clear(&type->pool);
		type->events.count = type->event_count = 0;
	}
}

void jfr_metadata_read(struct jfr_metadata *metadata, struct cursor *cursor)
{
	struct reader reader = { .metadata = metadata, .cursor = cursor };
	struct span stored;

	cursor_skip_varints(cursor, 3); /* its start, duration and id */
	stored = span_between(cursor->at, cursor->end);
	/* The chunks of one recording seldom differ in their types. */
	if (stored.size && span_equal(stored, buffer_span(&metadata->stored))) {
		forget_events(metadata);
		return;
	}
	jfr_metadata_release(metadata);
	read_strings(&reader);
	read_elements(&reader);
	ARRAY_RESERVE(metadata->fields, 1);
	for (size_t i = 0; i < metadata->types.count; i++)
		if (metadata->types.items[i].layout == JFR_FIELDS)
			link_fields(metadata, &metadata->types.items[i], cursor);
	check_nesting(metadata, cursor);
	if (!cursor->fault)
		buffer_set(&metadata->stored, stored);
	ARRAY_RELEASE(reader.strings);
}

struct jfr_type *jfr_type_with_id(const struct jfr_metadata *metadata, uint64_t id)
{
	uint32_t index = id_map_get(&metadata->indexes, id);

	return index == NO_ID ? NULL : &metadata->types.items[index];
}

struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name)
{
	for (size_t i = 0; i < metadata->types.count; i++)
		if (span_equal(metadata->types.items[i].name, span_of(name)))
			return &metadata->types.items[i];
	return NULL;
}

/* Passes values whose fields, if any, need no look. Returns false for any other type. */
static bool skip_simple_values(struct cursor *cursor, const struct jfr_type *type, size_t count)
{
	uint64_t key;

	if (type->varints)
		cursor_skip_varints(cursor, (uint64_t)count * type->varints);
	else if (type->layout == JFR_BYTES)
		cursor_skip(cursor, (uint64_t)count * type->width);
	else if (type->layout == JFR_STRING)
		while (count--)
			cursor_string(cursor, NULL, &key);
	else
		return !count;
	return true;
}

void jfr_skip_values(struct cursor *cursor, const struct jfr_type *type, size_t count)
{
	struct level {
		const struct jfr_type *type;
		size_t count, field;
	} levels[NESTING_LIMIT];
	size_t depth = 0;

	do {
		const struct jfr_field *field;
		struct level *level;

		if (!skip_simple_values(cursor, type, count)) {
			/* Values of no bytes would let a small file take any time. */
			if (!type->field_count)
				cursor_fail(cursor, "a value has a type without fields");
			else
				levels[depth++] = (struct level){ type, count, 0 };
		}
		while (depth && !levels[depth - 1].count)
			depth--;
		if (!depth)
			return;
		level = &levels[depth - 1];
		field = &level->type->fields[level->field++];
		if (level->field == level->type->field_count) {
			level->field = 0;
			level->count--;
		}
		type = field->stored;
		count = field->is_array ? cursor_count(cursor) : 1;
	} while (!cursor->fault);
}

void jfr_metadata_release(struct jfr_metadata *metadata)
{
	for (size_t i = 0; i < metadata->types.count; i++) {
		id_map_release(&metadata->types.items[i].pool);
		ARRAY_RELEASE(metadata->types.items[i].events);
	}
	ARRAY_RELEASE(metadata->types);
	ARRAY_RELEASE(metadata->fields);
	id_map_release(&metadata->indexes);
	arena_release(&metadata->texts);
	buffer_release(&metadata->stored);
}
