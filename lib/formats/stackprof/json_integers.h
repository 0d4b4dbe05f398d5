/* Parses the inside of a long JSON array of integers on several threads, each with its own yajl. */
#ifndef FORMATS_STACKPROF_JSON_INTEGERS_H
#define FORMATS_STACKPROF_JSON_INTEGERS_H

#include <yajl/yajl_parse.h>

#include "formats/stackprof/builder.h"

/* A parser that takes any bytes in strings, and cannot run out of memory. For yajl_free(). */
yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context);

/*
 * Gives the builder some of the integers, each with a comma after it, that `text` starts with, and
 * sets `*taken` to their bytes. It stops well before anything else. False if the builder fails.
 */
MUST_CHECK bool json_take_integers(struct builder *builder, struct span text, unsigned threads,
                                   size_t *taken);

#endif
