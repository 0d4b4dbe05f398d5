/*
 * Searches through bytes with the widest vectors that the processor has, chosen before main().
 * FOLDUTILS_PORTABLE=1 in the environment chooses plain C instead.
 */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include "base/span.h"

/* The scanners may read this many bytes past their input, and write this many spare offsets. */
#define SCAN_SLACK 64

struct scanner {
	const char *name;
	/* Stores the offset of each `byte` in `text`, and returns how many there are. */
	size_t (*find_all)(struct span text, char byte, uint32_t *offsets);
	size_t (*count)(struct span text, char byte);
	/* How many of the first `size` bytes are the same in both, before the first that is not. */
	size_t (*common_prefix)(const char *a, const char *b, size_t size);
	/*
	 * Stores each index at which two lists of spans differ, and returns how many there are. No
	 * span of `a` may be longer than `longest`.
	 */
	size_t (*find_unequal)(const struct span *a, const struct span *b, size_t count,
	                       size_t longest, uint32_t *indexes);
};

extern struct scanner scan;

/* span_equal() for spans with slack after them. Unlike memcmp(), it does not branch on their size.
 */
static inline bool scan_equal(struct span a, struct span b)
{
	return a.size == b.size && scan.common_prefix(a.data, b.data, a.size) == a.size;
}

/* Every scanner that this processor can run: the portable one first, the fastest last. */
size_t scanners_available(const struct scanner **scanners);

#define LINES_BLOCK 4096

/* Walks the lines of a text that ends in LF and has slack after it. */
struct lines {
	const char *next;
	const char *block;
	struct span unscanned;
	size_t taken, found;
	uint32_t offsets[LINES_BLOCK + SCAN_SLACK];
};

void lines_start(struct lines *lines, struct span text);

/* Finds the next batch of line ends; for lines_next() alone. */
bool lines_refill(struct lines *lines);

/* Gives the next line without its LF or CRLF. Returns false at the end. */
static ALWAYS_INLINE bool lines_next(struct lines *lines, struct span *line)
{
	const char *end;

	if (UNLIKELY(lines->taken == lines->found) && !lines_refill(lines))
		return false;
	end = lines->block + lines->offsets[lines->taken++];
	*line = span_between(lines->next, end);
	lines->next = end + 1;
	while (UNLIKELY(span_last(*line) == '\r'))
		line->size--;
	return true;
}

/* The lines not yet given. */
static inline struct span lines_rest(const struct lines *lines)
{
	return span_between(lines->next, span_end(lines->unscanned));
}

#endif
