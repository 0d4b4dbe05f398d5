#include "io/xml_bulk.h"

#include "base/parallel.h"

#define BLOCK_SIZE (64 * KIB)

/* An element is put round each block, so that it is a document. */
#define WRAPPER SPAN("<b>")
#define WRAPPER_END SPAN("</b>")

/* A start tag has its name and attributes among the block's strings, and an end tag its text. */
struct tag {
	bool is_start;
	uint32_t strings, end; /* how many it has; where it ends in the block */
};

struct block {
	struct span text;
	bool is_whole;
	const struct xml_parser *parser;
	ARRAY(struct tag) tags;
	struct buffer strings; /* each ends in a NUL, which XML cannot hold */
};

struct bulk {
	const struct xml_parser *parser;
	struct span text, end_tag;
	size_t taken;
	bool failed;
	ARRAY(const char *) strings; /* of the tag being given */
	struct block blocks[MAX_THREADS];
};

static void keep_tag(struct block *block, bool is_start, uint32_t strings)
{
	ARRAY_PUSH(block->tags, (struct tag){ is_start, strings,
	                                      (uint32_t)(block->parser->tag_end - WRAPPER.size) });
}

static bool keep_start(void *context, const char *name, const char **attributes)
{
	struct block *block = context;
	uint32_t count = 0;

	buffer_add_bytes(&block->strings, name, strlen(name) + 1);
	for (; attributes[count]; count++)
		buffer_add_bytes(&block->strings, attributes[count], strlen(attributes[count]) + 1);
	keep_tag(block, true, count + 1);
	return true;
}

static bool keep_end(void *context, struct span text)
{
	struct block *block = context;

	buffer_add(&block->strings, text);
	buffer_add_char(&block->strings, '\0');
	keep_tag(block, false, 1);
	return true;
}

/* Just after the first end tag within a block's size of where block `index` would start. */
static const char *find_cut(const struct bulk *bulk, size_t index)
{
	struct span near = span_head(span_after(bulk->text, index * BLOCK_SIZE), BLOCK_SIZE);
	const char *tag = index ? span_find(near, bulk->end_tag) : NULL;

	return !index ? near.data : tag ? tag + bulk->end_tag.size : NULL;
}

static void parse_block(void *context, unsigned worker, size_t index)
{
	struct bulk *bulk = context;
	struct block *block = &bulk->blocks[worker];
	const char *start = find_cut(bulk, index), *end = find_cut(bulk, index + 1);
	struct xml_parser parser;
	struct error ignored; /* The caller's parser meets it again. */

	if (!(block->is_whole = start && end))
		return;
	block->text = span_between(start, end);
	block->tags.count = block->strings.size = 0;
	block->parser = &parser;
	xml_parser_init(&parser, (struct xml_handler){ keep_start, keep_end, block, &ignored });
	parser.depth = bulk->parser->depth - 1;
	block->is_whole = xml_parser_feed(&parser, WRAPPER, false) &&
	                  xml_parser_feed(&parser, block->text, false) &&
	                  xml_parser_feed(&parser, WRAPPER_END, true);
	xml_parser_release(&parser);
	block->parser = NULL;
}

static bool give_block(void *context, unsigned worker, size_t index)
{
	struct bulk *bulk = context;
	const struct xml_handler *handler = &bulk->parser->handler;
	const struct block *block = &bulk->blocks[worker];
	const char *next;

	(void)index;
	if (!block->is_whole)
		return false;
	next = block->strings.data + strlen(block->strings.data) + 1;
	for (size_t i = 1; i + 1 < block->tags.count; i++) {
		const struct tag *tag = &block->tags.items[i];
		const char *first = next;

		bulk->strings.count = 0;
		for (size_t left = tag->strings; left; left--, next += strlen(next) + 1)
			ARRAY_PUSH(bulk->strings, next);
		ARRAY_PUSH(bulk->strings, NULL);
		bulk->failed =
			tag->is_start
				? !handler->open(handler->context, first, bulk->strings.items + 1)
				: !handler->close(handler->context, span_between(first, next - 1));
		if (bulk->failed) {
			bulk->taken += tag->end;
			return false;
		}
	}
	bulk->taken += block->text.size;
	return true;
}

bool xml_take_elements(const struct xml_parser *parser, struct span text, struct span end_tag,
                       unsigned threads, size_t *taken)
{
	struct bulk bulk = { .parser = parser, .text = text, .end_tag = end_tag };
	struct pipeline pipeline = { .count = text.size / BLOCK_SIZE,
		                     .alone = 1,
		                     .prepare = parse_block,
		                     .deliver = give_block,
		                     .context = &bulk };

	parallel_pipeline(threads, &pipeline);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		ARRAY_RELEASE(bulk.blocks[i].tags);
		buffer_release(&bulk.blocks[i].strings);
	}
	ARRAY_RELEASE(bulk.strings);
	*taken = bulk.taken;
	return !bulk.failed;
}
