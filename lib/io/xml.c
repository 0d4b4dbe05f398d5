#include "io/xml.h"

#include "base/scan.h"
#include "io/chunker.h"
#include "io/xml_bulk.h"

/* Bytes that are read at a time for each of several threads. */
#define BULK_STEP (2 * MIB)

struct reading {
	struct xml_parser parser;
	struct span end_tag;
	unsigned threads;
	uint64_t unseen_lines; /* those that did not go through the parser */
};

static void pass_over(struct reading *reading, struct span *text, size_t size)
{
	reading->unseen_lines += scan.count(span_head(*text, size), '\n');
	*text = span_after(*text, size);
}

/* The parser goes up to an end tag, the threads take what they can from there, and so on. */
static bool parse_text(struct reading *reading, struct span text, bool is_last)
{
	struct xml_parser *parser = &reading->parser;

	/* After the first round, the parser passes whatever stopped the threads. */
	for (size_t passed = 0; reading->threads > 1 && text.size > 2 * CHUNK_SIZE;
	     passed = CHUNK_SIZE) {
		const char *tag = span_find(span_after(text, passed), reading->end_tag);
		size_t size = tag ? (size_t)(tag - text.data) + reading->end_tag.size : text.size;
		bool ok;

		if (!xml_parser_feed(parser, span_head(text, size), false))
			return false;
		text = span_after(text, size);
		if (!xml_parser_is_between_tags(parser) || !parser->is_utf8)
			break;
		ok = xml_take_elements(parser, text, reading->end_tag, reading->threads, &size);
		pass_over(reading, &text, size);
		if (!ok)
			return false;
	}
	return xml_parser_feed(parser, text, is_last);
}

static bool parse_input(struct reading *reading, struct input *input, struct buffer *room)
{
	struct xml_parser *parser = &reading->parser;
	size_t usual = reading->threads > 1 ? reading->threads * BULK_STEP : CHUNK_SIZE;

	for (bool at_end = false; !at_end;) {
		/* expat reads an unfinished tag again with every block, so blocks grow with it. */
		size_t pending = parser->fed - parser->tag_end;
		size_t step = MAX(parser->fed ? usual : CHUNK_SIZE,
		                  MIN(pending, RECORD_LIMIT + 1 - pending));
		struct span text;

		buffer_reserve(room, step + SCAN_SLACK);
		text.data = room->data;
		if (!input_read(input, room->data, step, &text.size, parser->handler.error))
			return false;
		at_end = text.size < step;
		/* XML allows nothing before its declaration, but saved files have blank lines. */
		if (!parser->fed) {
			span_skip(&text, UTF8_BOM);
			pass_over(reading, &text, span_leading(text, is_space));
		}
		if (!parse_text(reading, text, at_end))
			return false;
		if (parser->fed - parser->tag_end > RECORD_LIMIT)
			return FAIL(parser->handler.error,
			            "a tag or text is longer than the limit of 64 MiB");
	}
	return true;
}

bool xml_read(struct input *input, struct xml_handler handler, struct span end_tag,
              unsigned threads, uint64_t *line)
{
	struct reading reading = { .end_tag = end_tag, .threads = threads };
	struct buffer room = { 0 };
	bool ok;

	xml_parser_init(&reading.parser, handler);
	ok = parse_input(&reading, input, &room);
	*line = ok ? 0 : reading.unseen_lines + XML_GetCurrentLineNumber(reading.parser.expat);
	xml_parser_release(&reading.parser);
	buffer_release(&room);
	return ok;
}

const char *xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (attributes[0][0] == name[0] && strcmp(attributes[0], name) == 0)
			return attributes[1];
	return NULL;
}
