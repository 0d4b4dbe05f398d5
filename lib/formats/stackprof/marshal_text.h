/* Spells Ruby's values that JSON has no form for. Each appends, and says what it has appended. */
#ifndef FORMATS_STACKPROF_MARSHAL_TEXT_H
#define FORMATS_STACKPROF_MARSHAL_TEXT_H

#include "io/json_paths.h"

/* At most eight bytes, lowest first. */
static inline uint64_t little_endian(struct span bytes)
{
	uint64_t value = 0;

	while (bytes.size)
		value = value << 8 | (uint8_t)bytes.data[--bytes.size];
	return value;
}

/* `digits` are bytes, lowest first. */
enum json_token marshal_spell_bignum(struct buffer *out, bool negative, struct span digits);

enum json_token marshal_spell_float(struct buffer *out, struct span stored);

/* What an object's own _dump method gave: a Time as UTC, anything else as it is. */
enum json_token marshal_spell_dumped(struct buffer *out, struct span class, struct span stored);

#endif
