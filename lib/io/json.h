/* Reads a JSON document as a stream of tokens. Strings may hold any bytes. */
#ifndef IO_JSON_H
#define IO_JSON_H

#include "io/input.h"

enum json_token {
	JSON_OPEN,  /* its text is { or [ */
	JSON_CLOSE, /* } or ] */
	JSON_KEY,
	JSON_STRING,
	JSON_NUMBER,
	JSON_LITERAL, /* true, false or null */
};

/* `text` lasts until it returns. Returns false to stop the reading, having set the error. */
typedef bool json_token_fn(void *context, enum json_token token, struct span text);

/* What an array is likely to hold, if it may be long enough to share between threads. */
enum json_bulk {
	JSON_NO_BULK,
	JSON_INTEGERS,         /* which may then come many at once, in place of their tokens */
	JSON_IGNORED_INTEGERS, /* which then need not come at all */
	JSON_OBJECTS,          /* whose first key is "id" */
};

struct json_handler {
	const char *noun; /* what a message calls one document */
	json_token_fn *take;
	/* Is asked after each [, unless an array around it was in bulk. */
	enum json_bulk (*bulk)(void *context);
	bool (*take_integers)(void *context, const int64_t *values, size_t count);
};

/*
 * Reads one document, after an optional byte order mark. Blank input gives no tokens. All calls are
 * made in order and one at a time, though long arrays are parsed on `threads` threads. On failure,
 * `*line` is where.
 */
MUST_CHECK bool json_parse(struct input *input, const struct json_handler *handler, void *context,
                           unsigned threads, uint64_t *line, struct error *error);

/* Reads a number that is written as an integer. Returns false for any other, or past 64 bits. */
MUST_CHECK static inline bool json_integer(struct span text, int64_t *value)
{
	bool negative = span_skip(&text, SPAN("-"));
	uint64_t size;

	if (!span_to_u64(text, &size) || size > (uint64_t)INT64_MAX + negative)
		return false;
	*value = (int64_t)(negative ? -size : size);
	return true;
}

#endif
