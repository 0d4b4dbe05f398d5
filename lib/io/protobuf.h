/* Splits a pprof message into its fields. */
#ifndef IO_PROTOBUF_H
#define IO_PROTOBUF_H

#include "base/varint.h"

/* Numbers of fields in proto/profile.proto's Profile. */
enum {
	PPROF_TYPE = 1,
	PPROF_SAMPLE,
	PPROF_MAPPING,
	PPROF_LOCATION,
	PPROF_FUNCTION,
	PPROF_STRING,
	PPROF_PERIOD_TYPE = 11,
	PPROF_COMMENT = 13,
	PPROF_LAST_FIELD = 15,
};

enum { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };

struct protobuf_field {
	uint64_t number;
	uint64_t type;     /* a WIRE_ constant */
	uint64_t value;    /* of a varint; else the size of `bytes` */
	struct span bytes; /* what follows the tag and any varint */
};

/* Takes the next field. Returns false, with `bytes` as it was, if that is cut short or is none. */
static ALWAYS_INLINE bool protobuf_take_field(struct span *bytes, struct protobuf_field *field)
{
	struct span rest = *bytes;
	uint64_t tag, type, value = 0;

	if (!varint_take(&rest, &tag) || tag < 8)
		return false;
	type = tag & 7;
	if (type == WIRE_64_BITS || type == WIRE_32_BITS)
		value = type == WIRE_64_BITS ? 8 : 4;
	else if ((type != WIRE_VARINT && type != WIRE_BYTES) || !varint_take(&rest, &value))
		return false;
	if (type != WIRE_VARINT && value > rest.size)
		return false;
	*field = (struct protobuf_field){ tag >> 3, type, value,
		                          span_head(rest, type == WIRE_VARINT ? 0 : value) };
	*bytes = span_after(rest, field->bytes.size);
	return true;
}

/* True if `bytes` starts with something that no further bytes could make a field. */
static inline bool protobuf_is_no_field(struct span bytes)
{
	uint64_t tag, type;

	if (!varint_take(&bytes, &tag))
		return bytes.size >= 10;
	type = tag & 7;
	return tag < 8 || (type > WIRE_BYTES && type != WIRE_32_BITS) ||
	       (type == WIRE_VARINT && bytes.size >= 10);
}

#endif
