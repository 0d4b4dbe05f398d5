/* What a profile's weights measure, such as cpu/nanoseconds, and how units convert. */
#ifndef PROFILE_UNIT_H
#define PROFILE_UNIT_H

#include "base/error.h"
#include "base/weight.h"

/* A longer type or name is cut to this many bytes. */
#define UNIT_LIMIT 255

/* What one sample stands for. Plain counts fit each other only if this does. */
struct sampling {
	char event[48];            /* such as "cpu" or "page-faults"; empty if it is not known */
	int64_t shortest, longest; /* of the intervals between samples; 0 if they are not known */
	bool is_time;              /* those are in nanoseconds, not in events */
	bool is_measured;          /* they are medians, not settings */
	bool may_vary;             /* if they differ within a file, that has no fixed interval */
};

/* The sampling of `event` every so many nanoseconds, or 0 if that is not known. */
struct sampling sampling_of(struct span event, int64_t nanoseconds);

/* Widens `all` to cover the intervals of `other`, which is of the same event. */
void sampling_join(struct sampling *all, const struct sampling *other);

/* All zeros means that no unit is known, which is written as samples/count. */
struct unit {
	char type[UNIT_LIMIT + 1]; /* what is measured: "cpu" */
	char name[UNIT_LIMIT + 1]; /* what it is measured in: "nanoseconds" */
	struct sampling
		sampling; /* matters only if there is no name; folded text does not keep it */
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
