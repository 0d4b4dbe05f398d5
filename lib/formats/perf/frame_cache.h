/* Addresses recur, so the text of each distinct frame is parsed once and remembered. */
#ifndef FORMATS_PERF_FRAME_CACHE_H
#define FORMATS_PERF_FRAME_CACHE_H

#include "base/interner.h"
#include "base/scan.h"

/* Past this many bytes, the lines remembered are mostly ones that will not come again. */
#define MOST_REMEMBERED (16 * MIB)

struct cached_line {
	uint32_t frame;
	uint32_t next; /* the line that came after it last time */
};

/* All zeros is an empty set. */
struct frame_cache {
	struct interner texts;
	ARRAY(struct cached_line) lines;
	uint32_t last; /* the line last found or added */
};

static inline void frame_cache_release(struct frame_cache *cache)
{
	interner_release(&cache->texts);
	ARRAY_RELEASE(cache->lines);
	cache->last = 0;
}

/*
 * The frame of `text`, which must have slack for scanning, or NO_ID. A function mostly has the same
 * caller as last time, and trying that line first saves the hash.
 */
static ALWAYS_INLINE uint32_t frame_cache_find(struct frame_cache *cache, struct span text)
{
	uint32_t id;

	if (!cache->lines.count)
		return NO_ID;
	id = cache->lines.items[cache->last].next;
	if (!scan_equal(text, interner_get(&cache->texts, id))) {
		if ((id = interner_find(&cache->texts, text)) == NO_ID)
			return NO_ID;
		cache->lines.items[cache->last].next = id;
	}
	cache->last = id;
	return cache->lines.items[id].frame;
}

static inline void frame_cache_add(struct frame_cache *cache, struct span text, uint32_t frame)
{
	uint32_t id;

	if (cache->texts.arena.size > MOST_REMEMBERED)
		frame_cache_release(cache);
	if ((id = interner_add(&cache->texts, text)) == cache->lines.count)
		ARRAY_PUSH(cache->lines, (struct cached_line){ frame, id });
	cache->lines.items[cache->last].next = id;
	cache->last = id;
}

#endif
