/* Parses the inside of a long JSON array on several threads, each with its own yajl. */
#ifndef IO_JSON_BULK_H
#define IO_JSON_BULK_H

#include "io/json.h"

/* The first place in `text` that looks like the start of an item, just after a comma; or NULL. */
const char *json_find_item(struct span text, enum json_bulk kind);

/*
 * Gives the handler some of the items, each with a comma after it, that `text` starts with, and
 * sets `*taken` to their bytes. It stops before anything else. Returns false if the handler fails,
 * and then `*taken` says where.
 */
MUST_CHECK bool json_take_items(const struct json_handler *handler, void *context,
                                enum json_bulk kind, struct span text, unsigned threads,
                                size_t *taken);

#endif
