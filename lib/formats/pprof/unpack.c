/*
 * protobuf-c's own unpacking scans each message twice, and would take a third of a program's time.
 * This one follows the same generated descriptors. It relies on what proto/profile.proto has:
 * fields numbered from 1 without gaps, of the types int64, uint64, bool, bytes and message.
 */
#include "formats/pprof/unpack.h"

#include "base/buffer.h"
#include "io/protobuf.h"

/* A profile holds locations, which hold lines. */
#define DEEPEST_NESTING 3

struct unpacker {
	struct arena *arena;
	/* The items of each repeated field, for the message being read at each depth. */
	struct buffer lists[DEEPEST_NESTING][PPROF_LAST_FIELD];
};

static bool unpack(struct unpacker *unpacker, struct span bytes, ProtobufCMessage *message,
                   size_t depth);

static void *new_message(struct arena *arena, const ProtobufCMessageDescriptor *type)
{
	ProtobufCMessage *message = arena_alloc(arena, type->sizeof_message);

	memset(message, 0, type->sizeof_message);
	message->descriptor = type;
	return message;
}

/* Ids of one and two bytes come in no order, so they are told apart without a branch. */
static bool add_packed(struct buffer *list, struct span bytes)
{
	uint64_t *next = (void *)buffer_reserve(list, bytes.size * sizeof *next);

	for (; bytes.size; next++) {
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
	list->size = (size_t)((char *)next - list->data);
	return true;
}

/* Appends an item of zeros to a list. */
static ALWAYS_INLINE void *add_item(struct buffer *list, size_t size)
{
	void *item = memset(buffer_reserve(list, size), 0, size);

	list->size += size;
	return item;
}

/* NOLINTNEXTLINE(misc-no-recursion): the schema bounds the depth. */
static ALWAYS_INLINE bool set_field(struct unpacker *unpacker, ProtobufCMessage *message,
                                    const struct protobuf_field *field, size_t depth)
{
	const ProtobufCFieldDescriptor *member = &message->descriptor->fields[field->number - 1];
	struct buffer *list = &unpacker->lists[depth][field->number - 1];
	bool is_repeated = member->label == PROTOBUF_C_LABEL_REPEATED;
	void *place = (char *)message + member->offset;
	ProtobufCMessage **child = place;
	struct span copy;

	switch (member->type) {
	case PROTOBUF_C_TYPE_MESSAGE:
		child = is_repeated ? add_item(list, sizeof(ProtobufCMessage *)) : child;
		*child = *child ? *child : new_message(unpacker->arena, member->descriptor);
		return field->type == WIRE_BYTES &&
		       unpack(unpacker, field->bytes, *child, depth + 1);
	case PROTOBUF_C_TYPE_BYTES:
		copy = arena_copy(unpacker->arena, field->bytes);
		*(ProtobufCBinaryData *)add_item(list, sizeof(ProtobufCBinaryData)) =
			(ProtobufCBinaryData){ copy.size, (uint8_t *)copy.data };
		return field->type == WIRE_BYTES;
	case PROTOBUF_C_TYPE_BOOL:
		*(protobuf_c_boolean *)place = field->value != 0;
		return field->type == WIRE_VARINT;
	default:
		if (is_repeated && field->type == WIRE_BYTES)
			return add_packed(list, field->bytes);
		*(uint64_t *)(is_repeated ? add_item(list, sizeof(uint64_t)) : place) =
			field->value;
		return field->type == WIRE_VARINT;
	}
}

/* Moves the items of a repeated field into the message. */
static ALWAYS_INLINE void keep_list(struct arena *arena, struct buffer *list, char *message,
                                    const ProtobufCFieldDescriptor *member)
{
	*(size_t *)(message + member->quantifier_offset) =
		member->type == PROTOBUF_C_TYPE_BYTES     ? list->size / sizeof(ProtobufCBinaryData)
		: member->type == PROTOBUF_C_TYPE_MESSAGE ? list->size / sizeof(ProtobufCMessage *)
							  : list->size / sizeof(uint64_t);
	*(void **)(message + member->offset) =
		memcpy(arena_alloc(arena, list->size), list->data, list->size);
	list->size = 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): the schema bounds the depth. */
static bool unpack(struct unpacker *unpacker, struct span bytes, ProtobufCMessage *message,
                   size_t depth)
{
	const ProtobufCMessageDescriptor *type = message->descriptor;
	struct protobuf_field field;

	while (protobuf_take_field(&bytes, &field))
		if (field.number <= type->n_fields && !set_field(unpacker, message, &field, depth))
			return false;
	for (unsigned i = 0; i < type->n_fields; i++)
		if (unpacker->lists[depth][i].size)
			keep_list(unpacker->arena, &unpacker->lists[depth][i], (char *)message,
			          &type->fields[i]);
	return !bytes.size;
}

Wire__Profile *pprof_unpack(struct span message, struct arena *arena)
{
	struct unpacker unpacker = { .arena = arena };
	Wire__Profile *wire = new_message(arena, &wire__profile__descriptor);
	bool ok = unpack(&unpacker, message, &wire->base, 0);

	for (size_t depth = 0; depth < DEEPEST_NESTING; depth++)
		for (size_t i = 0; i < PPROF_LAST_FIELD; i++)
			buffer_release(&unpacker.lists[depth][i]);
	return ok ? wire : NULL;
}
