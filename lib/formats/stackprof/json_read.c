#include "formats/stackprof/json_read.h"

#include <inttypes.h>

#include "base/scan.h"
#include "formats/stackprof/json_integers.h"
#include "io/chunker.h"

/* Enough of a big array to share between threads, and a little less than two huge pages. */
#define NUMBERS_BLOCK (4 * MIB - 4 * KIB)

struct json {
	struct builder *builder;
	yajl_handle parser;
	unsigned threads;
	uint64_t line, offset;
	bool has_moved; /* a token has ended in this block */
};

static struct builder *moved(void *context)
{
	struct json *json = context;

	json->has_moved = true;
	return json->builder;
}

static int on_null(void *context)
{
	return builder_scalar(moved(context), SCALAR_LITERAL, SPAN("null"));
}

static int on_boolean(void *context, int value)
{
	return builder_scalar(moved(context), SCALAR_LITERAL, value ? SPAN("true") : SPAN("false"));
}

static int on_number(void *context, const char *text, size_t size)
{
	struct builder *builder = moved(context);
	int64_t value;

	if (builder_ignores(builder))
		return true;
	if (builder->collects && parse_integer((struct span){ text, size }, &value))
		return builder_integer(builder, value);
	return builder_scalar(builder, SCALAR_LITERAL, (struct span){ text, size });
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
	return builder_scalar(moved(context), SCALAR_STRING,
	                      (struct span){ (const char *)text, size });
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
	return builder_key(moved(context), (struct span){ (const char *)text, size });
}

static int on_open_hash(void *context)
{
	return builder_open(moved(context), '{');
}

static int on_close_hash(void *context)
{
	return builder_close(moved(context), '}');
}

static int on_open_array(void *context)
{
	return builder_open(moved(context), '[');
}

static int on_close_array(void *context)
{
	return builder_close(moved(context), ']');
}

static bool explain(const struct json *json, yajl_status status)
{
	unsigned char *message;
	struct span text;

	if (status == yajl_status_client_canceled)
		return false;
	message = yajl_get_error(json->parser, 0, NULL, 0);
	text = span_of((const char *)message);
	error_format(json->builder->error,
	             "the JSON is damaged or truncated at byte %" PRIu64
	             " (%s); give one whole dump to a file",
	             json->offset, EXCERPT(span_take_line(&text)));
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

/* After one comma of a big array the parser is just as after any later one, so it can skip ahead.
 */
static bool parse_block(struct json *json, struct span text)
{
	const char *comma = json->builder->collects ? memchr(text.data, ',', text.size) : NULL;
	size_t taken = 0;

	if (!comma)
		return parse(json, text);
	if (!parse(json, span_between(text.data, comma + 1)))
		return false;
	text = span_between(comma + 1, span_end(text));
	if (json->builder->collects &&
	    !json_take_integers(json->builder, text, json->threads, &taken))
		return false;
	count_read(json, span_head(text, taken));
	return parse(json, span_after(text, taken));
}

static bool parse_input(struct json *json, struct input *input, struct buffer *room)
{
	size_t unmoved = 0; /* bytes since a token last ended */
	bool is_empty = true, at_end = false;
	yajl_status status;

	while (!at_end) {
		/* yajl reads an unfinished token again with every block, so blocks grow with it. */
		size_t step = MAX(json->builder->collects ? NUMBERS_BLOCK : CHUNK_SIZE,
		                  MIN(unmoved, RECORD_LIMIT + CHUNK_SIZE - unmoved));
		struct span text = { buffer_reserve(room, step + SCAN_SLACK), 0 };

		if (!input_read(input, room->data, step, &text.size, json->builder->error))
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
			return FAIL(json->builder->error, STRING_ADVICE);
	}
	return is_empty || (status = yajl_complete_parse(json->parser)) == yajl_status_ok ||
	       explain(json, status);
}

bool json_read(struct input *input, struct builder *builder, unsigned threads, uint64_t *line)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_open_hash,
		.yajl_map_key = on_key,
		.yajl_end_map = on_close_hash,
		.yajl_start_array = on_open_array,
		.yajl_end_array = on_close_array,
	};
	struct json json = { .builder = builder, .threads = threads, .line = 1 };
	struct buffer room = { 0 };
	bool ok;

	json.parser = json_parser_new(&callbacks, &json);
	ok = parse_input(&json, input, &room);
	*line = json.line;
	yajl_free(json.parser);
	buffer_release(&room);
	return ok;
}
