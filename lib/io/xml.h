/* Reads an XML document as a stream of events. */
#ifndef IO_XML_H
#define IO_XML_H

#include "io/input.h"
#include "io/xml_parser.h"

/*
 * Reads one document, which blank lines may precede. The handler is called in order and by one
 * thread at a time, though a long list of elements that end in `end_tag` is parsed on `threads`
 * threads. On failure, `*line` is where.
 */
MUST_CHECK bool xml_read(struct input *input, struct xml_handler handler, struct span end_tag,
                         unsigned threads, uint64_t *line);

/* The value of an attribute, or NULL. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
