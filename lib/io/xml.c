#include "io/xml.h"

#include <expat.h>

#include "base/scan.h"
#include "io/chunker.h"

struct xml {
	const struct xml_handler *handler;
	void *context;
	struct error *error;
	XML_Parser parser;
	struct buffer text;
	unsigned depth;
	uint64_t blank_lines; /* before the document, which expat does not see */
	size_t unmoved;       /* bytes since the block in which a tag last ended */
	bool has_started, failed;
};

static void stop(struct xml *xml)
{
	xml->failed = true;
	XML_StopParser(xml->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes)
{
	struct xml *xml = context;

	xml->text.size = xml->unmoved = 0;
	if (++xml->depth > XML_NESTING_LIMIT) {
		error_format(xml->error, "the XML is nested deeper than the limit of %d",
		             XML_NESTING_LIMIT);
		stop(xml);
	} else if (!xml->handler->open(xml->context, name, attributes)) {
		stop(xml);
	}
}

static void on_close(void *context, const char *name)
{
	struct xml *xml = context;

	(void)name;
	xml->depth--;
	/* Even a parser that has been stopped reports the end of an empty element. */
	if (!xml->failed && !xml->handler->close(xml->context, buffer_span(&xml->text)))
		stop(xml);
	xml->text.size = xml->unmoved = 0;
}

static void on_text(void *context, const char *text, int size)
{
	struct xml *xml = context;

	buffer_add_bytes(&xml->text, text, (size_t)size);
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
	struct xml *xml = context;

	(void)name, (void)system, (void)public, (void)has_subset;
	error_format(xml->error, "the XML has a DOCTYPE, which is not read; remove it");
	stop(xml);
}

static bool explain(const struct xml *xml)
{
	enum XML_Error code = XML_GetErrorCode(xml->parser);

	if (code == XML_ERROR_NO_MEMORY)
		memory_exhausted();
	return !xml->failed &&
	       FAIL(xml->error,
	            "the XML is damaged or truncated (%s); give one whole export to a file",
	            XML_ErrorString(code));
}

/* XML allows nothing before its declaration, but files that people have saved have blank lines. */
static size_t drop_leading_blanks(struct xml *xml, char *block, size_t size)
{
	struct span text = { block, size };
	size_t blanks;

	span_skip(&text, UTF8_BOM);
	blanks = span_leading(text, is_space);
	xml->blank_lines += scan.count(span_head(text, blanks), '\n');
	text = span_after(text, blanks);
	xml->has_started = text.size != 0;
	memmove(block, text.data, text.size);
	return text.size;
}

static bool parse_input(struct xml *xml, struct input *input)
{
	for (bool at_end = false; !at_end;) {
		/* expat reads an unfinished tag again with every block, so blocks grow with it. */
		size_t step = MAX(CHUNK_SIZE, MIN(xml->unmoved, RECORD_LIMIT + 1 - xml->unmoved));
		char *block = XML_GetBuffer(xml->parser, (int)(step + SCAN_SLACK));
		size_t size;

		if (!block)
			memory_exhausted();
		if (!input_read(input, block, step, &size, xml->error))
			return false;
		at_end = size < step;
		xml->unmoved += size;
		if (!xml->has_started)
			size = drop_leading_blanks(xml, block, size);
		if (XML_ParseBuffer(xml->parser, (int)size, at_end) != XML_STATUS_OK)
			return explain(xml);
		if (xml->unmoved > RECORD_LIMIT)
			return FAIL(xml->error, "a tag or text is longer than the limit of 64 MiB");
	}
	return true;
}

bool xml_parse(struct input *input, const struct xml_handler *handler, void *context,
               uint64_t *line, struct error *error)
{
	struct xml xml = { .handler = handler, .context = context, .error = error };
	bool ok;

	if (!(xml.parser = XML_ParserCreate(NULL)))
		memory_exhausted();
	XML_SetUserData(xml.parser, &xml);
	XML_SetElementHandler(xml.parser, on_open, on_close);
	XML_SetCharacterDataHandler(xml.parser, on_text);
	XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
	ok = parse_input(&xml, input);
	*line = ok ? 0 : xml.blank_lines + XML_GetCurrentLineNumber(xml.parser);
	XML_ParserFree(xml.parser);
	buffer_release(&xml.text);
	return ok;
}

const char *xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (strcmp(attributes[0], name) == 0)
			return attributes[1];
	return NULL;
}
