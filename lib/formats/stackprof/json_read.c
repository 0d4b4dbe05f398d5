#include "formats/stackprof/json_read.h"

#include "io/json.h"

static bool on_open(void *builder, char bracket)
{
	return builder_open(builder, bracket);
}

static bool on_close(void *builder, char bracket)
{
	return builder_close(builder, bracket);
}

static bool on_key(void *builder, struct span key)
{
	return builder_key(builder, key);
}

static bool on_string(void *builder, struct span text)
{
	return builder_scalar(builder, SCALAR_STRING, text);
}

static bool on_literal(void *builder, struct span text)
{
	return builder_scalar(builder, SCALAR_LITERAL, text);
}

static bool on_number(void *context, struct span text)
{
	struct builder *builder = context;
	int64_t value;

	if (builder_ignores(builder))
		return true;
	if (builder->collects && json_integer(text, &value))
		return builder_integer(builder, value);
	return on_literal(builder, text);
}

static enum json_bulk bulk(void *context)
{
	const struct builder *builder = context;

	if (!builder->collects)
		return JSON_NO_BULK;
	return builder_ignores(builder) ? JSON_BULK_IGNORED : JSON_BULK;
}

static bool on_integers(void *builder, const int64_t *values, size_t count)
{
	return builder_integers(builder, values, count);
}

bool json_read(struct input *input, struct builder *builder, unsigned threads, uint64_t *line)
{
	static const struct json_handler handler = {
		.noun = "dump",
		.open = on_open,
		.close = on_close,
		.key = on_key,
		.string = on_string,
		.number = on_number,
		.literal = on_literal,
		.bulk = bulk,
		.integers = on_integers,
	};

	return json_parse(input, &handler, builder, threads, line, builder->error);
}
