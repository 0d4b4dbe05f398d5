/* Reads an XML document as a stream of events. It may have no DTD, and so defines no entities. */
#ifndef IO_XML_H
#define IO_XML_H

#include "io/input.h"

/* How many elements may be open at once. */
#define XML_NESTING_LIMIT 64

/* Each call gets the context. Those that return false stop the reading, having set the error. */
struct xml_handler {
	/* `attributes` has names and values in turn, up to a NULL. */
	bool (*open)(void *context, const char *name, const char **attributes);
	/* `text` is what stands between this end tag and the tag before it. */
	bool (*close)(void *context, struct span text);
};

/* Reads one document, which blank lines may precede. On failure, `*line` is where. */
MUST_CHECK bool xml_parse(struct input *input, const struct xml_handler *handler, void *context,
                          uint64_t *line, struct error *error);

/* The value of an attribute, or NULL. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
