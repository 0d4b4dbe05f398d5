/* expat, set up to call a handler. It takes no DTD, and so no entities are defined. */
#ifndef IO_XML_PARSER_H
#define IO_XML_PARSER_H

#include <expat.h>

#include "base/buffer.h"
#include "base/error.h"

/* How many elements may be open at once. */
#define XML_NESTING_LIMIT 64

/* Each call gets the context. Those that return false stop the reading, having set the error. */
struct xml_handler {
	/* `attributes` has names and values in turn, up to a NULL. */
	bool (*open)(void *context, const char *name, const char **attributes);
	/* `text` is what stands between this end tag and the tag before it. */
	bool (*close)(void *context, struct span text);
	void *context;
	struct error *error;
};

struct xml_parser {
	struct xml_handler handler;
	XML_Parser expat;
	struct buffer text;
	unsigned depth;
	uint64_t fed, tag_end; /* bytes given to it; where the last start or end tag ended */
	bool is_utf8, has_stopped;
};

/* The parser must not be moved. */
void xml_parser_init(struct xml_parser *parser, struct xml_handler handler);
void xml_parser_release(struct xml_parser *parser);

MUST_CHECK bool xml_parser_feed(struct xml_parser *parser, struct span text, bool is_last);

/* True if it has stopped just after a tag, inside the document's element. */
static inline bool xml_parser_is_between_tags(const struct xml_parser *parser)
{
	return parser->depth && parser->tag_end == parser->fed;
}

#endif
