#include "formats/stackprof/json_read.h"

#include "io/json.h"

static bool take_number(struct builder *builder, struct span text)
{
	int64_t value;

	if (builder_ignores(builder))
		return true;
	if (builder->collects && json_integer(text, &value))
		return builder_integer(builder, value);
	return builder_scalar(builder, SCALAR_LITERAL, text);
}

static bool take(void *builder, enum json_token token, struct span text)
{
	switch (token) {
	case JSON_OPEN:
		return builder_open(builder, text.data[0]);
	case JSON_CLOSE:
		return builder_close(builder, text.data[0]);
	case JSON_KEY:
		return builder_key(builder, text);
	case JSON_NUMBER:
		return take_number(builder, text);
	default:
		return builder_scalar(builder,
		                      token == JSON_STRING ? SCALAR_STRING : SCALAR_LITERAL, text);
	}
}

static enum json_bulk bulk(void *context)
{
	const struct builder *builder = context;

	if (!builder->collects)
		return JSON_NO_BULK;
	return builder_ignores(builder) ? JSON_IGNORED_INTEGERS : JSON_INTEGERS;
}

static bool take_integers(void *builder, const int64_t *values, size_t count)
{
	return builder_integers(builder, values, count);
}

bool json_read(struct input *input, struct builder *builder, unsigned threads, uint64_t *line)
{
	static const struct json_handler handler = { "dump", take, bulk, take_integers };

	return json_parse(input, &handler, builder, threads, line, builder->error);
}
