/* What a profile's weights measure, such as cpu/nanoseconds, and how units convert. */
#ifndef PROFILE_UNIT_H
#define PROFILE_UNIT_H

#include "base/error.h"
#include "base/weight.h"

/* A longer type or name is cut to this many bytes. */
#define UNIT_LIMIT 255

/* All zeros means that no unit is known, which is written as samples/count. */
struct unit {
	char type[UNIT_LIMIT + 1]; /* what is measured: "cpu" */
	char name[UNIT_LIMIT + 1]; /* what it is measured in: "nanoseconds" */
};

/* Bytes that a unit line cannot hold become `_`. No name, or samples/count, gives no unit. */
struct unit unit_of(struct span type, struct span name);

/* Reads TYPE/UNIT. Returns false unless it is one word with both parts. */
MUST_CHECK bool unit_parse(struct span text, struct unit *unit);

static inline bool unit_is_known(const struct unit *unit)
{
	return unit->name[0] != '\0';
}

static inline bool unit_equal(const struct unit *a, const struct unit *b)
{
	return strcmp(a->type, b->type) == 0 && strcmp(a->name, b->name) == 0;
}

struct unit_text {
	char text[2 * UNIT_LIMIT + 2];
};

struct unit_text unit_text(const struct unit *unit);

/* TYPE/UNIT, as a string that lasts until the end of the full expression. */
#define UNIT_TEXT(unit) (unit_text(unit).text)

enum quantity { QUANTITY_OTHER, QUANTITY_TIME, QUANTITY_SIZE, QUANTITY_COUNT };

struct measure {
	enum quantity quantity;
	int64_t size; /* in nanoseconds or bytes; 1 for other quantities */
};

/* What a unit's name, such as "ms" or "kilobytes", stands for. */
struct measure unit_measure(struct span name);

/* What to multiply values by, to bring two units to the finer one. One of the two is 1. */
struct conversion {
	int64_t old_factor, new_factor;
};

/* Returns false if the two names measure different things. */
MUST_CHECK bool units_convert(struct span old_name, struct span new_name,
                              struct conversion *conversion);

/* Appends a weight for people: "2.5 s" or "7.4 MiB", and "12,345" in any other unit. */
void unit_add_amount(struct buffer *out, const struct unit *unit, weight value);

#endif
