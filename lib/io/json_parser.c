#include "io/json_parser.h"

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

yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context)
{
	yajl_alloc_funcs memory = { allocate, reallocate, release, NULL };
	yajl_handle parser = yajl_alloc(callbacks, &memory, context);

	yajl_config(parser, yajl_dont_validate_strings, 1);
	return parser;
}

static int give(const struct json_sink *sink, enum json_token token, struct span text)
{
	return sink->take(sink->context, token, text);
}

static int on_null(void *sink)
{
	return give(sink, JSON_LITERAL, SPAN("null"));
}

static int on_boolean(void *sink, int value)
{
	return give(sink, JSON_LITERAL, value ? SPAN("true") : SPAN("false"));
}

static int on_number(void *sink, const char *text, size_t size)
{
	return give(sink, JSON_NUMBER, (struct span){ text, size });
}

static int on_string(void *sink, const unsigned char *text, size_t size)
{
	return give(sink, JSON_STRING, (struct span){ (const char *)text, size });
}

static int on_key(void *sink, const unsigned char *text, size_t size)
{
	return give(sink, JSON_KEY, (struct span){ (const char *)text, size });
}

static int on_open_object(void *sink)
{
	return give(sink, JSON_OPEN, SPAN("{"));
}

static int on_close_object(void *sink)
{
	return give(sink, JSON_CLOSE, SPAN("}"));
}

static int on_open_array(void *sink)
{
	return give(sink, JSON_OPEN, SPAN("["));
}

static int on_close_array(void *sink)
{
	return give(sink, JSON_CLOSE, SPAN("]"));
}

const yajl_callbacks json_sink_callbacks = {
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
