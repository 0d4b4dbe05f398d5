/* Unpacks one pprof message and checks it, so that its users can follow every index blindly. */
#ifndef FORMATS_PPROF_DECODE_H
#define FORMATS_PPROF_DECODE_H

#include "base/arena.h"
#include "base/error.h"
#include "profile.pb-c.h"

#define PPROF_LIMIT ((size_t)2 << 30)

/*
 * The result lives in `arena`, and is NULL on failure. Its ids are
 * renumbered: each is one more than its entry's index, and 0 still means none. A mapping that is
 * not defined becomes none. It has at least the empty string.
 */
MUST_CHECK Wire__Profile *pprof_decode(struct span message, struct arena *arena,
                                       struct error *error);

static inline struct span wire_string(const Wire__Profile *wire, int64_t index)
{
	ProtobufCBinaryData string = wire->strings[index];

	return (struct span){ string.len ? (const char *)string.data : "", string.len };
}

static inline const Wire__Location *wire_location(const Wire__Profile *wire, uint64_t id)
{
	return wire->locations[id - 1];
}

/* A function of no name, if the line has none. */
static inline const Wire__Function *wire_function(const Wire__Profile *wire, const Wire__Line *line)
{
	static const Wire__Function nameless = WIRE__FUNCTION__INIT;

	return line->function_id ? wire->functions[line->function_id - 1] : &nameless;
}

/* The string index of the function's name, or of its system name if it has no other. */
static inline int64_t wire_function_name(const Wire__Profile *wire, const Wire__Function *function)
{
	return wire->strings[function->name].len ? function->name : function->system_name;
}

#endif
