/* A harness for seeded property tests. `properties NAME [ROUNDS]` runs one. */
#ifndef T_CHECK_H
#define T_CHECK_H

#include "../support/scratch.h"

struct property {
	const char *name;
	void (*check)(void); /* one round; the generator is seeded with its number */
	unsigned rounds;
};

void property_register(struct property property);

/* Makes `properties NAME` run `check` for this many rounds. */
#define PROPERTY(name, check, rounds)                                                              \
	__attribute__((constructor)) static void register_##check(void)                            \
	{                                                                                          \
		property_register((struct property){ name, check, rounds });                       \
	}

_Noreturn void check_failed(const char *file, int line, const char *condition);
void check_same(const char *file, int line, const struct buffer *got, const struct buffer *wanted);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_SAME(got, wanted) check_same(__FILE__, __LINE__, &(got), &(wanted))

/* An empty buffer that is freed after the round. The first is printed if the round fails. */
struct buffer *new_text(void);

uint64_t random_bits(void);
size_t random_below(size_t limit);

#define PICK(array) ((array)[random_below(LENGTH(array))])

enum weights { WHOLE_WEIGHTS, ANY_WEIGHTS };

/* Unsorted folded text, with names that are each other's prefixes and sort around `;`. */
struct buffer *random_folded(size_t lines, enum weights weights);

/* Reads folded text into a sorted profile. */
void read_folded(const struct buffer *text, struct profile *profile);

/* What folded-merge would print. */
struct buffer *merged(const struct buffer *text);

/* Drops a first line that is a unit line, and returns `text`. */
struct buffer *without_unit(struct buffer *text);

#endif
