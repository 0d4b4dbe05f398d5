/* Parses the inside of a long JSON array of integers on several threads, each with its own yajl. */
#ifndef IO_JSON_INTEGERS_H
#define IO_JSON_INTEGERS_H

#include <yajl/yajl_parse.h>

#include "io/json.h"

/* A parser that takes any bytes in strings, and cannot run out of memory. For yajl_free(). */
yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context);

/*
 * Gives the handler some of the integers, each with a comma after it, that `text` starts with, and
 * sets `*taken` to their bytes. It stops well before anything else. Returns false if the handler
 * fails.
 */
MUST_CHECK bool json_take_integers(const struct json_handler *handler, void *context,
                                   struct span text, unsigned threads, size_t *taken);

#endif
