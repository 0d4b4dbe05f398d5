/* Counts things that readers meet, and remembers where each first stood. */
#ifndef READ_TALLY_H
#define READ_TALLY_H

#include "base/buffer.h"
#include "base/interner.h"

struct position {
	size_t file; /* its index among the inputs */
	const char *name;
	uint64_t line; /* 0 for the file as a whole */
};

/* For a note that is about no input in particular. It comes after the others. */
#define NO_POSITION ((struct position){ .file = SIZE_MAX })

static inline bool position_precedes(struct position a, struct position b)
{
	return a.file != b.file ? a.file < b.file : a.line < b.line;
}

struct tally {
	struct span what;
	uint64_t count;
	struct position first;
	struct buffer detail; /* about the first */
};

/* All zeros is an empty set. */
struct tallies {
	struct interner keys;
	ARRAY(struct tally) list;
};

/* The tally of `what`, valid until the next call. A new one comes after every position. */
struct tally *tallies_get(struct tallies *tallies, struct span what);

/* Adds `count`, and takes `position` and `detail` if that is the earliest so far. */
void tally_add(struct tally *tally, uint64_t count, struct position position, struct span detail);

/* Moves all of `other` in. */
void tallies_absorb(struct tallies *tallies, struct tallies *other);

/* Puts the list in order of first position. Only tallies_release() may follow. */
void tallies_sort(struct tallies *tallies);

void tallies_release(struct tallies *tallies);

#endif
