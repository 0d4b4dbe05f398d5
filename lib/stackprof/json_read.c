#include "stackprof/json_read.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#include "base/scan.h"
#include "io/chunker.h"

struct json {
	struct builder *builder;
	bool has_moved; /* a token has ended in this chunk */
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

	if (!builder->collects && builder_ignores(builder))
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

/* yajl does not check for failure. */
static void *reallocate(void *context, void *block, size_t size)
{
	(void)context;
	if (!(block = realloc(block, MAX(size, 1))))
		memory_exhausted();
	return block;
}

static void *allocate(void *context, size_t size)
{
	return reallocate(context, NULL, size);
}

static void release(void *context, void *block)
{
	(void)context;
	free(block);
}

static bool explain(yajl_handle parser, yajl_status status, uint64_t offset, struct error *error)
{
	unsigned char *message;
	struct span text;

	if (status == yajl_status_client_canceled)
		return false;
	message = yajl_get_error(parser, 0, NULL, 0);
	text = span_of((const char *)message);
	error_format(error,
	             "the JSON is damaged or truncated at byte %" PRIu64
	             " (%s); give one whole dump to a file",
	             offset, EXCERPT(span_take_line(&text)));
	yajl_free_error(parser, message);
	return false;
}

static bool feed(struct input *input, struct json *json, yajl_handle parser, struct buffer *room,
                 uint64_t *line)
{
	struct error *error = json->builder->error;
	size_t unmoved = 0, step;
	uint64_t offset = 0;
	bool is_empty = true;
	yajl_status status;

	do {
		struct span text;

		/* yajl reads an unfinished token again with every chunk, so chunks grow with it. */
		step = MAX(CHUNK_SIZE, MIN(unmoved, RECORD_LIMIT + CHUNK_SIZE - unmoved));
		text.data = buffer_reserve(room, step + SCAN_SLACK);
		if (!input_read(input, room->data, step, &text.size, error))
			return false;
		step -= text.size;
		if (!offset)
			span_skip(&text, UTF8_BOM);
		is_empty = is_empty && span_leading(text, is_space) == text.size;
		json->has_moved = false;
		status = yajl_parse(parser, (const unsigned char *)text.data, text.size);
		if (status != yajl_status_ok)
			text = span_head(text, yajl_get_bytes_consumed(parser));
		*line += scan.count(text, '\n');
		offset += text.size;
		unmoved = json->has_moved ? 0 : unmoved + text.size;
		if (unmoved > RECORD_LIMIT)
			return FAIL(error, STRING_ADVICE);
	} while (status == yajl_status_ok && !step);
	if (status == yajl_status_ok && !is_empty)
		status = yajl_complete_parse(parser);
	return status == yajl_status_ok || explain(parser, status, offset, error);
}

bool json_read(struct input *input, struct builder *builder, uint64_t *line)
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
	yajl_alloc_funcs memory = { allocate, reallocate, release, NULL };
	struct json json = { .builder = builder };
	yajl_handle parser = yajl_alloc(&callbacks, &memory, &json);
	struct buffer room = { 0 };
	bool ok;

	/* Names are bytes. */
	yajl_config(parser, yajl_dont_validate_strings, 1);
	*line = 1;
	ok = feed(input, &json, parser, &room, line);
	yajl_free(parser);
	buffer_release(&room);
	return ok;
}
