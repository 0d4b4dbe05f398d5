/*
 * Builds a dump from the events of a JSON document. The JSON and Marshal readers both feed it, so
 * what a dump means is written once.
 */
#ifndef FORMATS_STACKPROF_BUILDER_H
#define FORMATS_STACKPROF_BUILDER_H

#include "formats/stackprof/raw.h"

#define NESTING_LIMIT 512
#define NESTING_ADVICE "the dump is nested deeper than the limit of 512"
#define STRING_ADVICE "a string is longer than the limit of 64 MiB"

/* Parts that cost time to keep. */
struct dump_wants {
	bool lines;
	bool members; /* all that is only carried over */
};

enum member {
	MEMBER_OTHER,
	MEMBER_MODE,
	MEMBER_INTERVAL,
	MEMBER_SAMPLES,
	MEMBER_GC_SAMPLES,
	MEMBER_FRAMES,
	MEMBER_RAW,
	MEMBER_RAW_LINES,
	MEMBER_TIMESTAMPS,
	MEMBER_DELTAS,
	MEMBER_NAME, /* these are a frame's */
	MEMBER_FILE,
	MEMBER_LINE,
	MEMBER_FRAME_TOTAL, /* made anew when the dump is written */
};

struct builder {
	struct dump *dump;
	struct dump_wants wants;
	struct error *error;

	bool has_started; /* no events at all make an empty dump */
	unsigned depth;
	enum member top, inner; /* being read, of the dump and of a frame */
	unsigned seen;          /* a bit for each member of the dump */
	uint32_t frame;         /* NO_ID for one that raw cannot name */
	struct buffer frame_members;
	struct buffer *copy; /* where events go as JSON; NULL for nowhere */

	bool collects; /* this is one of the big arrays */
	ARRAY(int64_t) numbers;
	struct raw_array raw, lines;
};

enum scalar {
	SCALAR_STRING,
	SCALAR_LITERAL /* true, false, null or a number, as JSON writes it */
};

void builder_init(struct builder *builder, struct dump *dump, struct dump_wants wants,
                  struct error *error);

/* `bracket` is one of {[ or one of }]. */
MUST_CHECK bool builder_open(struct builder *builder, char bracket);
MUST_CHECK bool builder_close(struct builder *builder, char bracket);
MUST_CHECK bool builder_key(struct builder *builder, struct span key);
MUST_CHECK bool builder_scalar(struct builder *builder, enum scalar kind, struct span text);

/* The slow part of builder_integer(). */
MUST_CHECK bool builder_take_integer(struct builder *builder, int64_t value);

MUST_CHECK static inline bool builder_integer(struct builder *builder, int64_t value)
{
	if (UNLIKELY(!builder->collects || builder->numbers.count == builder->numbers.capacity))
		return builder_take_integer(builder, value);
	builder->numbers.items[builder->numbers.count++] = value;
	return true;
}

/* Many more items of the big array that it `collects`. */
MUST_CHECK bool builder_integers(struct builder *builder, const int64_t *values, size_t count);

/* True if the next value, with all that is in it, need not be given. */
bool builder_ignores(const struct builder *builder);

/* Checks the dump as a whole. */
MUST_CHECK bool builder_finish(struct builder *builder);

void builder_release(struct builder *builder);

#endif
