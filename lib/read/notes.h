/* Counts things that readers meet, and remembers where each first stood. */
#ifndef READ_NOTES_H
#define READ_NOTES_H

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

struct note {
	struct span what;
	uint64_t count;
	struct position first;
	struct buffer detail; /* about the first */
};

/* All zeros is an empty set. */
struct notes {
	struct interner keys;
	ARRAY(struct note) list;
};

/* The note of `what`, valid until the next call. A new one comes after every position. */
struct note *notes_get(struct notes *notes, struct span what);

/* Adds `count`, and takes `position` and `detail` if that is the earliest so far. */
void note_add(struct note *note, uint64_t count, struct position position, struct span detail);

/* Moves all of `other` in. */
void notes_absorb(struct notes *notes, struct notes *other);

/* Puts the list in order of first position. Only notes_release() may follow. */
void notes_sort(struct notes *notes);

void notes_release(struct notes *notes);

/* For a message: appends some names in byte order, after `intro`; or nothing if there are none. */
void add_sorted_list(struct buffer *out, const char *intro, const struct interner *names);

#endif
