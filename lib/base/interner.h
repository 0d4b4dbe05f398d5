/* A set of byte strings, numbered from 0 in order of arrival. All zeros is an empty set. */
#ifndef BASE_INTERNER_H
#define BASE_INTERNER_H

#include "base/arena.h"
#include "base/hash.h"

struct interner {
	/* Each is aligned to 8, is followed by a NUL, and stays put until the set is released. */
	ARRAY(struct span) strings;
	struct hash_index index;
	struct arena arena;
};

static inline struct span interner_get(const struct interner *set, uint32_t id)
{
	return set->strings.items[id];
}

static inline uint32_t interner_count(const struct interner *set)
{
	return (uint32_t)set->strings.count;
}

/* The id of `string`, or NO_ID. */
uint32_t interner_find(const struct interner *set, struct span string);

/*
 * interner_find() for each of `strings`, which must have slack for scanning. In a large set it is
 * several times as fast, since the waits for memory overlap.
 */
void interner_find_all(const struct interner *set, const struct span *strings, size_t count,
                       uint32_t *ids);

/* The id of `string`, which is copied in if it is new. */
uint32_t interner_add(struct interner *set, struct span string);

/* interner_add() for each of `strings`, with the needs and the speed of interner_find_all(). */
void interner_add_all(struct interner *set, const struct span *strings, size_t count,
                      uint32_t *ids);

/* interner_add() for a record, which must have no padding. */
static inline uint32_t interner_add_bytes(struct interner *set, const void *bytes, size_t size)
{
	return interner_add(set, (struct span){ size ? bytes : "", size });
}

/* Moves the strings of `other` in, sets `ids` to the new id of each, and leaves `other` empty. */
void interner_absorb(struct interner *set, struct interner *other, uint32_t *ids);

size_t interner_memory(const struct interner *set);
void interner_release(struct interner *set);

#endif
