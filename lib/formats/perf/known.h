/* Addresses recur, so the text of each distinct frame is parsed once and remembered. */
#ifndef FORMATS_PERF_KNOWN_H
#define FORMATS_PERF_KNOWN_H

#include "base/interner.h"
#include "base/scan.h"

/* Past this many bytes, the lines remembered are mostly ones that will not come again. */
#define MOST_REMEMBERED (16 * MIB)

struct known_line {
	uint32_t frame;
	uint32_t next; /* the line that came after it last time */
};

/* All zeros is an empty set. */
struct known_lines {
	struct interner texts;
	ARRAY(struct known_line) lines;
	uint32_t last; /* the line last found or added */
};

static inline void known_lines_release(struct known_lines *known)
{
	interner_release(&known->texts);
	ARRAY_RELEASE(known->lines);
	known->last = 0;
}

/*
 * The frame of `text`, which must have slack for scanning, or NO_ID. A function mostly has the same
 * caller as last time, and trying that line first saves the hash.
 */
static ALWAYS_INLINE uint32_t known_lines_find(struct known_lines *known, struct span text)
{
	uint32_t id;

	if (!known->lines.count)
		return NO_ID;
	id = known->lines.items[known->last].next;
	if (!scan_equal(text, interner_get(&known->texts, id))) {
		if ((id = interner_find(&known->texts, text)) == NO_ID)
			return NO_ID;
		known->lines.items[known->last].next = id;
	}
	known->last = id;
	return known->lines.items[id].frame;
}

static inline void known_lines_add(struct known_lines *known, struct span text, uint32_t frame)
{
	uint32_t id;

	if (known->texts.arena.size > MOST_REMEMBERED)
		known_lines_release(known);
	if ((id = interner_add(&known->texts, text)) == known->lines.count)
		ARRAY_PUSH(known->lines, (struct known_line){ frame, id });
	known->lines.items[known->last].next = id;
	known->last = id;
}

#endif
