#include "io/xml_parser.h"

#include <strings.h>

static void stop(struct xml_parser *parser)
{
	parser->has_stopped = true;
	XML_StopParser(parser->expat, XML_FALSE);
}

static void pass_tag(struct xml_parser *parser)
{
	parser->tag_end = (uint64_t)(XML_GetCurrentByteIndex(parser->expat) +
	                             XML_GetCurrentByteCount(parser->expat));
}

static void on_open(void *context, const char *name, const char **attributes)
{
	struct xml_parser *parser = context;

	parser->text.size = 0;
	pass_tag(parser);
	if (++parser->depth > XML_NESTING_LIMIT) {
		error_format(parser->handler.error, "the XML is nested deeper than the limit of %d",
		             XML_NESTING_LIMIT);
		stop(parser);
	} else if (!parser->handler.open(parser->handler.context, name, attributes)) {
		stop(parser);
	}
}

static void on_close(void *context, const char *name)
{
	struct xml_parser *parser = context;

	(void)name;
	parser->depth--;
	pass_tag(parser);
	/* Even a parser that has been stopped reports the end of an empty element. */
	if (!parser->has_stopped &&
	    !parser->handler.close(parser->handler.context, buffer_span(&parser->text)))
		stop(parser);
	parser->text.size = 0;
}

static void on_text(void *context, const char *text, int size)
{
	struct xml_parser *parser = context;

	buffer_add_bytes(&parser->text, text, (size_t)size);
}

static void on_declaration(void *context, const char *version, const char *encoding, int alone)
{
	struct xml_parser *parser = context;

	(void)version, (void)alone;
	parser->is_utf8 = !encoding || strcasecmp(encoding, "UTF-8") == 0;
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
	struct xml_parser *parser = context;

	(void)name, (void)system, (void)public, (void)has_subset;
	error_format(parser->handler.error, "the XML has a DOCTYPE, which is not read; remove it");
	stop(parser);
}

void xml_parser_init(struct xml_parser *parser, struct xml_handler handler)
{
	*parser = (struct xml_parser){ handler, XML_ParserCreate(NULL), .is_utf8 = true };
	if (!parser->expat)
		memory_exhausted();
	XML_SetUserData(parser->expat, parser);
	XML_SetElementHandler(parser->expat, on_open, on_close);
	XML_SetCharacterDataHandler(parser->expat, on_text);
	XML_SetXmlDeclHandler(parser->expat, on_declaration);
	XML_SetStartDoctypeDeclHandler(parser->expat, on_doctype);
}

void xml_parser_release(struct xml_parser *parser)
{
	XML_ParserFree(parser->expat);
	buffer_release(&parser->text);
}

bool xml_parser_feed(struct xml_parser *parser, struct span text, bool is_last)
{
	enum XML_Error code;

	parser->fed += text.size;
	if (XML_Parse(parser->expat, text.data, (int)text.size, is_last) == XML_STATUS_OK)
		return true;
	if ((code = XML_GetErrorCode(parser->expat)) == XML_ERROR_NO_MEMORY)
		memory_exhausted();
	return !parser->has_stopped &&
	       FAIL(parser->handler.error,
	            "the XML is damaged or truncated (%s); give one whole export to a file",
	            XML_ErrorString(code));
}
