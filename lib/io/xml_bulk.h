/* Parses a long list of XML elements on several threads, each with its own parser. */
#ifndef IO_XML_BULK_H
#define IO_XML_BULK_H

#include "io/xml_parser.h"

/*
 * Gives the handler of a parser that is between tags some of the elements that `text` starts with,
 * which end in `end_tag`, and sets `*taken` to their bytes. It stops before anything else. Returns
 * false if the handler fails, and then `*taken` says where.
 */
MUST_CHECK bool xml_take_elements(const struct xml_parser *parser, struct span text,
                                  struct span end_tag, unsigned threads, size_t *taken);

#endif
