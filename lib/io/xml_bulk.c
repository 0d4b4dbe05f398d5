#include "io/xml_bulk.h"

#include "base/arena.h"
#include "base/parallel.h"

#define BLOCK_SIZE (64 * KIB)

/* An element is put round each block, so that it is a document. */
#define WRAPPER SPAN("<b>")
#define WRAPPER_END SPAN("</b>")

struct tag {
	struct span text;    /* the name of a start tag, or the text before an end tag */
	uint32_t attributes; /* the index of its first; NO_ATTRIBUTES for an end tag */
	uint32_t end;        /* where it ends in the block */
};

#define NO_ATTRIBUTES UINT32_MAX

struct block {
	struct span text;
	bool is_whole;
	const struct xml_parser *parser;
	ARRAY(struct tag) tags;
	ARRAY(const char *) attributes;
	struct arena copies;
};

struct bulk {
	const struct xml_parser *parser;
	struct span text, end_tag;
	size_t taken;
	bool failed;
	struct block blocks[MAX_THREADS];
};

static void keep_tag(struct block *block, struct span text, uint32_t attributes)
{
	ARRAY_PUSH(block->tags,
	           (struct tag){ text.size ? arena_copy(&block->copies, text) : SPAN(""),
	                         attributes, (uint32_t)(block->parser->tag_end - WRAPPER.size) });
}

static bool keep_start(void *context, const char *name, const char **attributes)
{
	struct block *block = context;

	keep_tag(block, span_of(name), (uint32_t)block->attributes.count);
	for (; *attributes; attributes++)
		ARRAY_PUSH(block->attributes,
		           arena_copy(&block->copies, span_of(*attributes)).data);
	ARRAY_PUSH(block->attributes, NULL);
	return true;
}

static bool keep_end(void *context, struct span text)
{
	keep_tag(context, text, NO_ATTRIBUTES);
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
	block->tags.count = block->attributes.count = 0;
	arena_reset(&block->copies);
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

	(void)index;
	if (!block->is_whole)
		return false;
	for (size_t i = 1; i + 1 < block->tags.count; i++) {
		const struct tag *tag = &block->tags.items[i];

		bulk->failed = tag->attributes == NO_ATTRIBUTES
		                       ? !handler->close(handler->context, tag->text)
		                       : !handler->open(handler->context, tag->text.data,
		                                        block->attributes.items + tag->attributes);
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
		ARRAY_RELEASE(bulk.blocks[i].attributes);
		arena_release(&bulk.blocks[i].copies);
	}
	*taken = bulk.taken;
	return !bulk.failed;
}
