/*
 * The one way to write a JSON reader: a table of the paths that it wants, and a function that takes
 * their values. All else is skipped, and so is a member that is null. Keys may come in any order.
 *
 *     { JSON_DOCUMENT, JSON_ITEM,     JSON_OBJECT,      FILE },      {
 *     { FILE,          SPAN("names"), JSON_ARRAY,       NAMES },       "names": [
 *     { NAMES,         JSON_ITEM,     JSON_STRING,      NAME },          "main" ] }
 */
#ifndef IO_JSON_PATHS_H
#define IO_JSON_PATHS_H

#include "base/buffer.h"
#include "base/error.h"

enum json_type {
	JSON_OBJECT,
	JSON_ARRAY,
	JSON_LONG_ARRAY, /* may be long enough to parse on several threads */
	JSON_STRING,
	JSON_NUMBER,
	JSON_INTEGER,
	JSON_INTEGERS, /* items that are given many at once */
	JSON_ANY,      /* an object or array is given whole, as compact text */
};

/* Ids are below this. The document is the parent of the outermost value. */
#define JSON_IDS 64
#define JSON_DOCUMENT 0

#define JSON_USUAL_NESTING_LIMIT 512

/* In place of a key: any item of an array, or any member that no earlier row names. */
#define JSON_ITEM SPAN("*")

/* The rows of one parent must be together. Where several have one key, the value's type decides. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a row reads best in this order. */
struct json_path {
	uint8_t parent;
	struct span key;
	enum json_type type;
	uint8_t id;
};

enum json_token {
	JSON_OPEN,  /* its text is { or [ */
	JSON_CLOSE, /* } or ] */
	JSON_KEY,
	JSON_TEXT,    /* a string, which may hold any bytes */
	JSON_LITERAL, /* a number, true, false or null; or an object or array of JSON_ANY */
};

/* A value, or the start or end of an object or array. Its bytes last until the reader returns. */
struct json_value {
	uint8_t id;
	enum json_token token;
	struct span text;
	int64_t integer; /* of JSON_INTEGER */
	struct span key; /* of a member that JSON_ITEM matched */
};

struct json_reader {
	const char *noun; /* what a message calls one document */
	const struct json_path *paths;
	size_t path_count;
	uint64_t unwanted; /* a bit for each id whose value, or whose contents, are to be skipped */
	size_t nesting_limit;
	bool takes_several;       /* documents, one after another */
	bool array_may_stay_open; /* if it is the document, and its last item is whole */

	/* Both return false to stop the reading, having set the error. The second may be NULL. */
	bool (*take)(void *context, const struct json_value *value);
	bool (*take_integers)(void *context, uint8_t id, const int64_t *values, size_t count);
	void *context;
	struct error *error;
};

/* Says that the value with this id is not as it should be. Returns false. */
bool json_fail_value(const struct json_reader *reader, uint8_t id);

/* Reads a number that is written as an integer. Returns false for any other, or past 64 bits. */
MUST_CHECK static ALWAYS_INLINE bool json_integer(struct span text, int64_t *value)
{
	bool negative = span_skip(&text, SPAN("-"));
	uint64_t size = 0;
	bool is_number = text.size != 0;

	if (UNLIKELY(text.size > 18)) {
		is_number = span_to_u64(text, &size) && size <= (uint64_t)INT64_MAX + negative;
	} else {
		for (size_t i = 0; i < text.size; i++) {
			is_number &= is_digit(text.data[i]);
			size = 10 * size + (uint64_t)(text.data[i] & 15);
		}
	}
	*value = (int64_t)(negative ? -size : size);
	return is_number;
}

#define JSON_LONG_STRING "a string is longer than the limit of 64 MiB"

#define JSON_BATCH 1024

/* Follows the tokens of one document through a reader's paths. */
struct json_matcher {
	const struct json_reader *reader;
	const struct json_path *first_rows[JSON_IDS];
	ARRAY(const struct json_path *) open; /* the objects and arrays that are wanted */
	size_t other_depth;                   /* how many inside those are skipped or copied */
	const struct json_path *next;   /* the first row for the next value; NULL to skip it */
	const struct json_path *copied; /* the row of the JSON_ANY in `copy`, or NULL */
	struct buffer key, copy;

	size_t batch_limit; /* JSON_BATCH among items of JSON_INTEGERS, and otherwise 0 */
	size_t batched;
	int64_t batch[JSON_BATCH];
};

void json_matcher_init(struct json_matcher *matcher, const struct json_reader *reader);
void json_matcher_release(struct json_matcher *matcher);

/* Goes on as if an array of this row had just opened. */
void json_matcher_enter(struct json_matcher *matcher, const struct json_path *array);

MUST_CHECK bool json_match(struct json_matcher *matcher, enum json_token token, struct span text);

/* Gives the reader the integers that are waiting. */
MUST_CHECK bool json_match_flush(struct json_matcher *matcher);

/* Takes an integer if it can join the batch. Otherwise it is for json_match(). */
static ALWAYS_INLINE bool json_match_batched(struct json_matcher *matcher, int64_t value)
{
	if (UNLIKELY(matcher->batched >= matcher->batch_limit))
		return false;
	matcher->batch[matcher->batched++] = value;
	return true;
}

/* True if the next value is not wanted, and so need not be given. */
static inline bool json_matcher_skips(const struct json_matcher *matcher)
{
	return !matcher->next && !matcher->copied;
}

#endif
