/*
 * Most of a profile is samples and locations, on which protobuf-c would spend a third of a
 * program's time. So their usual fields are read here. An entry with anything else is left to
 * protobuf-c, and so is the rest of the message.
 */
#include "formats/pprof/unpack.h"

#include "io/protobuf.h"

#define VARINT(field) ((field) << 3 | WIRE_VARINT)
#define BYTES(field) ((field) << 3 | WIRE_BYTES)

/* Tags of the fields in proto/profile.proto. */
enum {
	SAMPLE_LOCATION = VARINT(1),
	SAMPLE_LOCATIONS = BYTES(1),
	SAMPLE_VALUE = VARINT(2),
	SAMPLE_VALUES = BYTES(2),
	SAMPLE_LABEL = BYTES(3)
};
enum {
	LOCATION_ID = VARINT(1),
	LOCATION_MAPPING = VARINT(2),
	LOCATION_ADDRESS = VARINT(3),
	LOCATION_LINE = BYTES(4)
};
enum { LINE_FUNCTION = VARINT(1), LINE_NUMBER = VARINT(2), LINE_COLUMN = VARINT(3) };

struct field {
	int tag;
	uint64_t number;
	struct span content;
};

struct numbers {
	uint64_t *items;
	size_t count, capacity;
};

struct unpacker {
	ProtobufCAllocator allocator;
	ARRAY(Wire__Sample *) samples;
	ARRAY(Wire__Location *) locations;

	/* These are parts of the entry being read. */
	struct numbers ids, values;
	ARRAY(Wire__Label *) labels;
	ARRAY(Wire__Line *) lines;
};

static void *allocate(void *arena, size_t size)
{
	return arena_alloc(arena, size);
}

static void leave_to_arena(void *arena, void *block)
{
	(void)arena;
	(void)block;
}

static ALWAYS_INLINE void *keep(struct unpacker *unpacker, const void *items, size_t size)
{
	return size ? memcpy(arena_alloc(unpacker->allocator.allocator_data, size), items, size)
	            : NULL;
}

#define KEEP_ITEMS(unpacker, array)                                                                \
	keep(unpacker, (array).items, (array).count * sizeof *(array).items)

/* Takes a field from bytes that are not empty. It makes sense only if its tag is a known one. */
static ALWAYS_INLINE bool take_field(struct span *bytes, struct field *field)
{
	field->tag = (uint8_t)bytes->data[0];
	*bytes = span_after(*bytes, 1);
	if (!varint_take(bytes, &field->number))
		return false;
	field->content = span_head(*bytes, (field->tag & 7) == WIRE_BYTES ? field->number : 0);
	*bytes = span_after(*bytes, field->content.size);
	return (field->tag & 7) != WIRE_BYTES || field->content.size == field->number;
}

/* Ids of one and two bytes come in no order, so they are told apart without a branch. */
static bool add_numbers(struct numbers *numbers, struct span bytes)
{
	uint64_t *next;

	ARRAY_RESERVE(*numbers, bytes.size);
	for (next = numbers->items + numbers->count; bytes.size; next++) {
		const uint8_t *pair = (const uint8_t *)bytes.data;
		uint64_t has_two = pair[0] >> 7;

		if (UNLIKELY(bytes.size < 2 || pair[0] & pair[1] & 0x80)) {
			if (!varint_take(&bytes, next))
				return false;
			continue;
		}
		*next = (pair[0] & 0x7fU) | ((uint64_t)pair[1] << 7 & -has_two);
		bytes = (struct span){ bytes.data + 1 + has_two, bytes.size - 1 - has_two };
	}
	numbers->count = (size_t)(next - numbers->items);
	return true;
}

static bool add_label(struct unpacker *unpacker, struct span bytes)
{
	ARRAY_PUSH(unpacker->labels, wire__label__unpack(&unpacker->allocator, bytes.size,
	                                                 (const uint8_t *)bytes.data));
	return ARRAY_LAST(unpacker->labels) != NULL;
}

static bool add_to_sample(struct unpacker *unpacker, const struct field *field)
{
	switch (field->tag) {
	case SAMPLE_LOCATION:
		ARRAY_PUSH(unpacker->ids, field->number);
		return true;
	case SAMPLE_VALUE:
		ARRAY_PUSH(unpacker->values, field->number);
		return true;
	case SAMPLE_LOCATIONS:
		return add_numbers(&unpacker->ids, field->content);
	case SAMPLE_VALUES:
		return add_numbers(&unpacker->values, field->content);
	default:
		return field->tag == SAMPLE_LABEL && add_label(unpacker, field->content);
	}
}

static Wire__Sample *unpack_sample(struct unpacker *unpacker, struct span bytes)
{
	Wire__Sample sample = WIRE__SAMPLE__INIT;
	struct field field;

	unpacker->ids.count = unpacker->values.count = unpacker->labels.count = 0;
	for (struct span rest = bytes; rest.size;)
		if (!take_field(&rest, &field) || !add_to_sample(unpacker, &field))
			return wire__sample__unpack(&unpacker->allocator, bytes.size,
			                            (const uint8_t *)bytes.data);
	sample.n_location_ids = unpacker->ids.count;
	sample.location_ids = KEEP_ITEMS(unpacker, unpacker->ids);
	sample.n_values = unpacker->values.count;
	sample.values = KEEP_ITEMS(unpacker, unpacker->values);
	sample.n_labels = unpacker->labels.count;
	sample.labels = KEEP_ITEMS(unpacker, unpacker->labels);
	return keep(unpacker, &sample, sizeof sample);
}

static bool add_line(struct unpacker *unpacker, struct span bytes)
{
	Wire__Line line = WIRE__LINE__INIT;

	for (struct field field; bytes.size;) {
		if (!take_field(&bytes, &field))
			return false;
		if (field.tag == LINE_FUNCTION)
			line.function_id = field.number;
		else if (field.tag == LINE_NUMBER)
			line.line = (int64_t)field.number;
		else if (field.tag == LINE_COLUMN)
			line.column = (int64_t)field.number;
		else
			return false;
	}
	ARRAY_PUSH(unpacker->lines, keep(unpacker, &line, sizeof line));
	return true;
}

static bool add_to_location(struct unpacker *unpacker, const struct field *field,
                            Wire__Location *location)
{
	if (field->tag == LOCATION_ID)
		location->id = field->number;
	else if (field->tag == LOCATION_MAPPING)
		location->mapping_id = field->number;
	else if (field->tag == LOCATION_ADDRESS)
		location->address = field->number;
	else
		return field->tag == LOCATION_LINE && add_line(unpacker, field->content);
	return true;
}

static Wire__Location *unpack_location(struct unpacker *unpacker, struct span bytes)
{
	Wire__Location location = WIRE__LOCATION__INIT;
	struct field field;

	unpacker->lines.count = 0;
	for (struct span rest = bytes; rest.size;)
		if (!take_field(&rest, &field) || !add_to_location(unpacker, &field, &location))
			return wire__location__unpack(&unpacker->allocator, bytes.size,
			                              (const uint8_t *)bytes.data);
	location.n_lines = unpacker->lines.count;
	location.lines = KEEP_ITEMS(unpacker, unpacker->lines);
	return keep(unpacker, &location, sizeof location);
}

static bool add_entry(struct unpacker *unpacker, uint64_t table, struct span bytes)
{
	if (table == PPROF_SAMPLE) {
		ARRAY_PUSH(unpacker->samples, unpack_sample(unpacker, bytes));
		return ARRAY_LAST(unpacker->samples) != NULL;
	}
	ARRAY_PUSH(unpacker->locations, unpack_location(unpacker, bytes));
	return ARRAY_LAST(unpacker->locations) != NULL;
}

static char *move_to(char *place, struct span bytes)
{
	return bytes.size ? (char *)memmove(place, bytes.data, bytes.size) + bytes.size : place;
}

/* Unpacks the samples and locations, and moves the other fields to the start of the message. */
static bool take_entries(struct unpacker *unpacker, char *message, size_t *size)
{
	struct span rest = { message, *size };
	const char *unmoved = message;
	struct protobuf_field field;
	char *end = message;

	for (const char *start = message; protobuf_take_field(&rest, &field); start = rest.data) {
		if (field.number != PPROF_SAMPLE && field.number != PPROF_LOCATION)
			continue;
		if (!field.is_bytes ||
		    !add_entry(unpacker, field.number,
		               (struct span){ rest.data - field.size, field.size }))
			return false;
		end = move_to(end, span_between(unmoved, start));
		unmoved = rest.data;
	}
	*size = (size_t)(move_to(end, span_between(unmoved, rest.data)) - message);
	return !rest.size;
}

Wire__Profile *pprof_unpack(char *message, size_t size, struct arena *arena)
{
	struct unpacker unpacker = { .allocator = { allocate, leave_to_arena, arena } };
	Wire__Profile *wire = NULL;

	if (take_entries(&unpacker, message, &size))
		wire = wire__profile__unpack(&unpacker.allocator, size, (const uint8_t *)message);
	if (wire) {
		wire->n_samples = unpacker.samples.count;
		wire->samples = KEEP_ITEMS(&unpacker, unpacker.samples);
		wire->n_locations = unpacker.locations.count;
		wire->locations = KEEP_ITEMS(&unpacker, unpacker.locations);
	}
	ARRAY_RELEASE(unpacker.samples);
	ARRAY_RELEASE(unpacker.locations);
	ARRAY_RELEASE(unpacker.ids);
	ARRAY_RELEASE(unpacker.values);
	ARRAY_RELEASE(unpacker.labels);
	ARRAY_RELEASE(unpacker.lines);
	return wire;
}
