#include "io/json.h"

#include <inttypes.h>

#include "base/scan.h"
#include "io/chunker.h"
#include "io/json_bulk.h"
#include "io/json_parser.h"

/* Enough of a big array to share between threads, and a little less than two huge pages. */
#define BULK_BLOCK (4 * MIB - 4 * KIB)

struct json {
	struct json_handler handler;
	void *context;
	struct error *error;
	yajl_handle parser;
	unsigned threads;
	uint64_t line, offset;
	enum json_bulk bulk; /* of the long array that is open, if one is */
	size_t depth;        /* of what is open within that */
	bool has_moved;      /* a token has ended in this block */
};

static bool on_token(void *context, enum json_token token, struct span text)
{
	struct json *json = context;

	json->has_moved = true;
	if (!json->handler.take(json->context, token, text))
		return false;
	if (json->bulk == JSON_NO_BULK && token == JSON_OPEN && text.data[0] == '[')
		json->bulk = json->handler.bulk(json->context);
	else if (json->bulk != JSON_NO_BULK && token == JSON_OPEN)
		json->depth++;
	else if (token == JSON_CLOSE && json->depth)
		json->depth--;
	else if (token == JSON_CLOSE)
		json->bulk = JSON_NO_BULK;
	return true;
}

static bool explain(const struct json *json, yajl_status status)
{
	unsigned char *message;
	struct span text;

	if (status == yajl_status_client_canceled)
		return false;
	message = yajl_get_error(json->parser, 0, NULL, 0);
	text = span_of((const char *)message);
	error_format(json->error,
	             "the JSON is damaged or truncated at byte %" PRIu64
	             " (%s); give one whole %s to a file",
	             json->offset, EXCERPT(span_take_line(&text)), json->handler.noun);
	yajl_free_error(json->parser, message);
	return false;
}

static void count_read(struct json *json, struct span text)
{
	json->line += scan.count(text, '\n');
	json->offset += text.size;
}

static bool parse(struct json *json, struct span text)
{
	yajl_status status = json_parser_feed(json->parser, text);

	count_read(json, status == yajl_status_ok
	                         ? text
	                         : span_head(text, yajl_get_bytes_consumed(json->parser)));
	return status == yajl_status_ok || explain(json, status);
}

/* Objects are only worth keeping for later if another thread parses them meanwhile. */
static bool is_in_bulk(const struct json *json)
{
	return json->bulk != JSON_NO_BULK && (json->bulk != JSON_OBJECTS || json->threads > 1);
}

/* After any comma of a long array the parser is in the same state, so it can skip ahead. */
static bool parse_block(struct json *json, struct span text)
{
	const char *item;

	while (is_in_bulk(json) && (item = json_find_item(text, json->bulk))) {
		size_t taken = 0;
		bool ok;

		if (!parse(json, span_between(text.data, item)))
			return false;
		text = span_between(item, span_end(text));
		ok = !is_in_bulk(json) || json->depth ||
		     json_take_items(&json->handler, json->context, json->bulk, text, json->threads,
		                     &taken);
		count_read(json, span_head(text, taken));
		/* This passes the end of the array, which another long one may follow. */
		if (!ok || !parse(json, span_head(span_after(text, taken), CHUNK_SIZE)))
			return false;
		text = span_after(text, taken + CHUNK_SIZE);
	}
	return parse(json, text);
}

static bool parse_input(struct json *json, struct input *input, struct buffer *room)
{
	size_t unmoved = 0; /* bytes since a token last ended */
	bool is_empty = true, at_end = false;
	yajl_status status;

	while (!at_end) {
		/* yajl reads an unfinished token again with every block, so blocks grow with it. */
		size_t step = MAX(is_in_bulk(json) ? BULK_BLOCK : CHUNK_SIZE,
		                  MIN(unmoved, RECORD_LIMIT + CHUNK_SIZE - unmoved));
		struct span text = { buffer_reserve(room, step + SCAN_SLACK), 0 };

		if (!input_read(input, room->data, step, &text.size, json->error))
			return false;
		at_end = text.size < step;
		if (!json->offset)
			span_skip(&text, UTF8_BOM);
		is_empty = is_empty && span_leading(text, is_space) == text.size;
		json->has_moved = false;
		if (!parse_block(json, text))
			return false;
		unmoved = json->has_moved ? 0 : unmoved + text.size;
		if (unmoved > RECORD_LIMIT)
			return FAIL(json->error, "a string is longer than the limit of 64 MiB");
	}
	return is_empty || (status = yajl_complete_parse(json->parser)) == yajl_status_ok ||
	       explain(json, status);
}

bool json_parse(struct input *input, const struct json_handler *handler, void *context,
                unsigned threads, uint64_t *line, struct error *error)
{
	struct json json = { .handler = *handler,
		             .context = context,
		             .error = error,
		             .threads = threads,
		             .line = 1 };
	struct json_sink sink = { on_token, &json };
	struct buffer room = { 0 };
	bool ok;

	json.parser = json_parser_new(&json_sink_callbacks, &sink);
	ok = parse_input(&json, input, &room);
	*line = json.line;
	yajl_free(json.parser);
	buffer_release(&room);
	return ok;
}
