#include "io/json.h"

#include <inttypes.h>

#include "base/scan.h"
#include "io/chunker.h"
#include "io/json_integers.h"

/* Enough of a big array to share between threads, and a little less than two huge pages. */
#define NUMBERS_BLOCK (4 * MIB - 4 * KIB)

struct json {
	struct json_handler handler;
	void *context;
	struct error *error;
	yajl_handle parser;
	unsigned threads;
	uint64_t line, offset;
	bool has_moved; /* a token has ended in this block */
};

/* Notes that a token has ended, and returns the handler's context. */
static void *moved(struct json *json)
{
	json->has_moved = true;
	return json->context;
}

static int on_null(void *context)
{
	struct json *json = context;

	return json->handler.literal(moved(json), SPAN("null"));
}

static int on_boolean(void *context, int value)
{
	struct json *json = context;

	return json->handler.literal(moved(json), value ? SPAN("true") : SPAN("false"));
}

static int on_number(void *context, const char *text, size_t size)
{
	struct json *json = context;

	return json->handler.number(moved(json), (struct span){ text, size });
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
	struct json *json = context;

	return json->handler.string(moved(json), (struct span){ (const char *)text, size });
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
	struct json *json = context;

	return json->handler.key(moved(json), (struct span){ (const char *)text, size });
}

static int on_open_object(void *context)
{
	struct json *json = context;

	return json->handler.open(moved(json), '{');
}

static int on_close_object(void *context)
{
	struct json *json = context;

	return json->handler.close(moved(json), '}');
}

static int on_open_array(void *context)
{
	struct json *json = context;

	return json->handler.open(moved(json), '[');
}

static int on_close_array(void *context)
{
	struct json *json = context;

	return json->handler.close(moved(json), ']');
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
	yajl_status status = yajl_parse(json->parser, (const unsigned char *)text.data, text.size);

	count_read(json, status == yajl_status_ok
	                         ? text
	                         : span_head(text, yajl_get_bytes_consumed(json->parser)));
	return status == yajl_status_ok || explain(json, status);
}

static bool is_in_bulk(const struct json *json)
{
	return json->handler.bulk(json->context) != JSON_NO_BULK;
}

/* After any comma of a big array the parser is in the same state, so it can skip ahead. */
static bool parse_block(struct json *json, struct span text)
{
	const char *comma;

	while (is_in_bulk(json) && (comma = memchr(text.data, ',', text.size))) {
		size_t taken = 0;

		if (!parse(json, span_between(text.data, comma + 1)))
			return false;
		text = span_between(comma + 1, span_end(text));
		if (is_in_bulk(json) &&
		    !json_take_integers(&json->handler, json->context, text, json->threads, &taken))
			return false;
		count_read(json, span_head(text, taken));
		/* This passes the end of the array, which another big one may follow. */
		if (!parse(json, span_head(span_after(text, taken), CHUNK_SIZE)))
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
		size_t step = MAX(is_in_bulk(json) ? NUMBERS_BLOCK : CHUNK_SIZE,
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
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_open_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_close_object,
		.yajl_start_array = on_open_array,
		.yajl_end_array = on_close_array,
	};
	struct json json = { .handler = *handler,
		             .context = context,
		             .error = error,
		             .threads = threads,
		             .line = 1 };
	struct buffer room = { 0 };
	bool ok;

	json.parser = json_parser_new(&callbacks, &json);
	ok = parse_input(&json, input, &room);
	*line = json.line;
	yajl_free(json.parser);
	buffer_release(&room);
	return ok;
}
