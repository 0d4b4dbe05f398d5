#include "io/json.h"

#include <inttypes.h>

#include "base/scan.h"
#include "io/chunker.h"
#include "io/json_bulk.h"

/* Enough of a long array to share between threads, and a little less than two huge pages. */
#define BULK_STEP (4 * MIB - 4 * KIB)

struct json {
	const struct json_reader *reader;
	unsigned threads;
	uint64_t line, offset;
	char last; /* of the bytes so far that are not spaces */
	struct json_parser parser;
};

static bool explain(const struct json *json, yajl_status status)
{
	unsigned char *message;
	struct span text;

	if (status == yajl_status_client_canceled)
		return false;
	message = yajl_get_error(json->parser.yajl, 0, NULL, 0);
	text = span_of((const char *)message);
	error_format(json->reader->error,
	             "the JSON is damaged or truncated at byte %" PRIu64
	             " (%s); give one whole %s to a file",
	             json->offset, EXCERPT(span_take_line(&text)), json->reader->noun);
	yajl_free_error(json->parser.yajl, message);
	return false;
}

static void count_read(struct json *json, struct span text)
{
	json->line += scan.count(text, '\n');
	json->offset += text.size;
}

static bool parse(struct json *json, struct span text)
{
	yajl_status status = json_parser_feed(&json->parser, text);

	count_read(json, status == yajl_status_ok
	                         ? text
	                         : span_head(text, yajl_get_bytes_consumed(json->parser.yajl)));
	return status == yajl_status_ok || explain(json, status);
}

static bool is_in_bulk(const struct json *json)
{
	return json->threads > 1 && json->parser.long_array && json->parser.knows_item_start;
}

/* After any comma of a long array the parser is in the same state, so it can skip ahead. */
static bool parse_text(struct json *json, struct span text)
{
	struct json_parser *parser = &json->parser;
	const char *item;

	while (is_in_bulk(json) && (item = json_find_item(parser, text))) {
		size_t taken = 0;
		bool ok;

		if (!parse(json, span_between(text.data, item)))
			return false;
		text = span_between(item, span_end(text));
		ok = !is_in_bulk(json) || json_parser_depth(parser) != parser->long_depth ||
		     (json_match_flush(&parser->matcher) &&
		      json_take_items(parser, text, json->threads, &taken));
		count_read(json, span_head(text, taken));
		/* This passes the end of the array, which another long one may follow. */
		if (!ok || !parse(json, span_head(span_after(text, taken), CHUNK_SIZE)))
			return false;
		text = span_after(text, taken + CHUNK_SIZE);
	}
	return parse(json, text);
}

/* A tracer that is still running has not yet closed its array. */
static bool close_array(struct json *json)
{
	static const char ending[sizeof "{}]" + SCAN_SLACK] = "{}]";
	const struct json_matcher *matcher = &json->parser.matcher;

	if (!json->reader->array_may_stay_open || json_parser_depth(&json->parser) != 1 ||
	    !matcher->open.count || ARRAY_LAST(matcher->open)->type == JSON_OBJECT)
		return true;
	return json->last == ',' ? parse(json, span_of(ending))
	                         : json->last != '}' || parse(json, span_of(ending + 2));
}

static bool parse_input(struct json *json, struct input *input, struct buffer *room)
{
	struct error *error = json->reader->error;
	size_t unmoved = 0; /* bytes since a token last ended */
	bool at_end = false;
	yajl_status status;

	while (!at_end) {
		/* yajl reads an unfinished token again with every step, so steps grow with it. */
		size_t step = MAX(is_in_bulk(json) ? BULK_STEP : CHUNK_SIZE,
		                  MIN(unmoved, RECORD_LIMIT + CHUNK_SIZE - unmoved));
		struct span text = { buffer_reserve(room, step + SCAN_SLACK), 0 };

		if (!input_read(input, room->data, step, &text.size, error))
			return false;
		at_end = text.size < step;
		if (!json->offset)
			span_skip(&text, UTF8_BOM);
		if (span_trailing(text, is_space) < text.size)
			json->last = text.data[text.size - 1 - span_trailing(text, is_space)];
		json->parser.has_moved = false;
		if (!parse_text(json, text))
			return false;
		unmoved = json->parser.has_moved ? 0 : unmoved + text.size;
		if (unmoved > RECORD_LIMIT)
			return FAIL(error, JSON_LONG_STRING);
	}
	if (!json->last || !close_array(json))
		return !json->last;
	return (status = yajl_complete_parse(json->parser.yajl)) == yajl_status_ok ||
	       explain(json, status);
}

bool json_read(struct input *input, const struct json_reader *reader, unsigned threads,
               uint64_t *line)
{
	struct json json = { .reader = reader, .threads = threads, .line = 1 };
	struct buffer room = { 0 };
	bool ok;

	json_parser_init(&json.parser, reader);
	ok = parse_input(&json, input, &room);
	*line = ok ? 0 : json.line;
	json_parser_release(&json.parser);
	buffer_release(&room);
	return ok;
}
