/* What the two halves of the JSON reader share: yajl, set up to give tokens to one function. */
#ifndef IO_JSON_PARSER_H
#define IO_JSON_PARSER_H

#include <yajl/yajl_parse.h>

#include "io/json.h"

struct json_sink {
	json_token_fn *take;
	void *context;
};

/* A parser that takes any bytes in strings, and cannot run out of memory. For yajl_free(). */
yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context);

/* Callbacks whose context is a sink. */
extern const yajl_callbacks json_sink_callbacks;

static inline yajl_status json_parser_feed(yajl_handle parser, struct span text)
{
	return yajl_parse(parser, (const unsigned char *)text.data, text.size);
}

#endif
