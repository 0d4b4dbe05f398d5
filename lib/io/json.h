/* Reads a JSON document as a stream of events. Strings may hold any bytes. */
#ifndef IO_JSON_H
#define IO_JSON_H

#include "io/input.h"

/* What a handler wants of the array that is open. */
enum json_bulk {
	JSON_NO_BULK,      /* each value as an event */
	JSON_BULK,         /* it is likely a long one of integers, which may come many at once */
	JSON_BULK_IGNORED, /* the same, but the integers need not come at all */
};

/*
 * Each call gets the context, and returns false to stop, having set the error. Spans last until it
 * returns. `bracket` is one of {[ or one of }].
 */
struct json_handler {
	const char *noun; /* what a message calls one document */
	bool (*open)(void *context, char bracket);
	bool (*close)(void *context, char bracket);
	bool (*key)(void *context, struct span key);
	bool (*string)(void *context, struct span text);
	bool (*number)(void *context, struct span text);
	bool (*literal)(void *context, struct span text); /* true, false or null */
	enum json_bulk (*bulk)(void *context);
	bool (*integers)(void *context, const int64_t *values, size_t count);
};

/*
 * Reads one document, after an optional byte order mark. Blank input gives no events. All calls are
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
