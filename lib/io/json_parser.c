#include "io/json_parser.h"

#include "base/text.h"

/* yajl does not check for failure. */
static void *reallocate(void *context, void *block, size_t size)
{
	(void)context;
	return memory_resize(block, size, 1);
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

static void learn_item_start(struct json_parser *parser, enum json_token token, struct span text)
{
	if (token == JSON_OPEN)
		buffer_add(&parser->item_start, text);
	else if (token == JSON_KEY)
		text_add_json(&parser->item_start, text);
	parser->knows_item_start = token != JSON_OPEN || text.data[0] == '[';
}

static ALWAYS_INLINE int give(struct json_parser *parser, enum json_token token, struct span text)
{
	const struct json_matcher *matcher = &parser->matcher;

	parser->has_moved = true;
	if (UNLIKELY(!parser->knows_item_start))
		learn_item_start(parser, token, text);
	if (token >= JSON_TEXT && json_matcher_skips(matcher))
		return true;
	if (!json_match(&parser->matcher, token, text))
		return false;
	if (token == JSON_CLOSE && json_parser_depth(parser) < parser->long_depth)
		parser->long_array = NULL;
	if (token == JSON_OPEN && !parser->long_array && !matcher->other_depth &&
	    ARRAY_LAST(matcher->open)->type == JSON_LONG_ARRAY) {
		parser->long_array = ARRAY_LAST(matcher->open);
		parser->long_depth = matcher->open.count;
		parser->item_start.size = parser->knows_item_start = false;
	}
	return true;
}

static int on_null(void *parser)
{
	return give(parser, JSON_LITERAL, SPAN("null"));
}

static int on_boolean(void *parser, int value)
{
	return give(parser, JSON_LITERAL, value ? SPAN("true") : SPAN("false"));
}

static int on_number(void *context, const char *digits, size_t size)
{
	struct json_parser *parser = context;
	struct span text = { digits, size };
	int64_t value;

	if (!parser->matcher.batched || !json_integer(text, &value) ||
	    !json_match_batched(&parser->matcher, value))
		return give(parser, JSON_LITERAL, text);
	return parser->has_moved = true;
}

static int on_string(void *parser, const unsigned char *text, size_t size)
{
	return give(parser, JSON_TEXT, (struct span){ (const char *)text, size });
}

static int on_key(void *parser, const unsigned char *text, size_t size)
{
	return give(parser, JSON_KEY, (struct span){ (const char *)text, size });
}

static int on_open_object(void *parser)
{
	return give(parser, JSON_OPEN, SPAN("{"));
}

static int on_close_object(void *parser)
{
	return give(parser, JSON_CLOSE, SPAN("}"));
}

static int on_open_array(void *parser)
{
	return give(parser, JSON_OPEN, SPAN("["));
}

static int on_close_array(void *parser)
{
	return give(parser, JSON_CLOSE, SPAN("]"));
}

void json_parser_init(struct json_parser *parser, const struct json_reader *reader)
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
	yajl_alloc_funcs memory = { allocate, reallocate, release, NULL };

	memset(parser, 0, offsetof(struct json_parser, matcher));
	parser->knows_item_start = true;
	json_matcher_init(&parser->matcher, reader);
	parser->yajl = yajl_alloc(&callbacks, &memory, parser);
	yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
	yajl_config(parser->yajl, yajl_allow_multiple_values, reader->takes_several);
}

void json_parser_release(struct json_parser *parser)
{
	yajl_free(parser->yajl);
	buffer_release(&parser->item_start);
	json_matcher_release(&parser->matcher);
}
