/* Parses the inside of a long JSON array on several threads, each with its own parser. */
#ifndef IO_JSON_BULK_H
#define IO_JSON_BULK_H

#include "io/json_parser.h"

/* The first place in `text`, just after a comma, that looks like an item of the open long array. */
const char *json_find_item(const struct json_parser *parser, struct span text);

/*
 * Gives the parser's reader some of the items, each with a comma after it, that `text` starts with,
 * and sets `*taken` to their bytes. It stops before anything else. Returns false if the reader
 * fails, and then `*taken` says where.
 */
MUST_CHECK bool json_take_items(const struct json_parser *parser, struct span text,
                                unsigned threads, size_t *taken);

#endif
