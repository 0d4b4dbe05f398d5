/* yajl, set up to feed a matcher. */
#ifndef IO_JSON_PARSER_H
#define IO_JSON_PARSER_H

#include <yajl/yajl_parse.h>

#include "io/json_paths.h"

struct json_parser {
	yajl_handle yajl;
	bool has_moved; /* a token has ended since this was cleared */

	/* How the first item of the open long array starts, as in `{"id"`; the others likely do
	 * too. */
	const struct json_path *long_array; /* NULL if none is open */
	size_t long_depth;
	struct buffer item_start;
	bool knows_item_start;

	struct json_matcher matcher;
};

/* The parser takes any bytes in strings. It must not be moved. */
void json_parser_init(struct json_parser *parser, const struct json_reader *reader);
void json_parser_release(struct json_parser *parser);

static inline yajl_status json_parser_feed(struct json_parser *parser, struct span text)
{
	return yajl_parse(parser->yajl, (const unsigned char *)text.data, text.size);
}

/* How many objects and arrays are open. */
static inline size_t json_parser_depth(const struct json_parser *parser)
{
	return parser->matcher.open.count + parser->matcher.other_depth;
}

#endif
