/*
 * The text is cut into blocks at places that look like the start of an item, and each is parsed as
 * an array of its own. A block counts only if it and all before it turn out to be whole items.
 */
#include "io/json_bulk.h"

#include "base/arena.h"
#include "base/parallel.h"

#define BLOCK_SIZE (64 * KIB)
/* A cut is looked for only this far, so that text without any costs little. */
#define CUT_RANGE (16 * KIB)

/* One call of the reader. */
struct call {
	struct json_value value;
	uint32_t integers; /* how many of the block's it gets in place of that value */
	uint32_t end;      /* of the value in the block's text */
};

struct block {
	_Alignas(64) struct span text; /* each worker's is on its own cache line */
	bool is_whole;
	const struct json_parser *parser;
	ARRAY(struct call) calls;
	ARRAY(int64_t) integers;
	struct arena copies; /* of the bytes that are not in the text as they are */
};

struct bulk {
	const struct json_parser *parser;
	struct span text;
	size_t taken;
	bool failed;
	struct block blocks[MAX_THREADS];
};

static bool skip_token(struct span *text, struct span token)
{
	*text = span_after(*text, span_leading(*text, is_space));
	return span_skip(text, token);
}

const char *json_find_item(const struct json_parser *parser, struct span text)
{
	struct span start = buffer_span(&parser->item_start);
	const char *comma;

	while ((comma = memchr(text.data, ',', text.size))) {
		text = span_between(comma + 1, span_end(text));
		if (skip_token(&text, span_head(start, 1)) &&
		    skip_token(&text, span_after(start, 1)))
			return comma + 1;
	}
	return NULL;
}

/* The text of the block at `index`, which is empty if a cut is lacking. */
static struct span cut_block(const struct bulk *bulk, size_t index)
{
	struct span from = span_after(bulk->text, index * BLOCK_SIZE);
	const char *start =
		index ? json_find_item(bulk->parser, span_head(from, CUT_RANGE)) : from.data;
	const char *end =
		json_find_item(bulk->parser, span_head(span_after(from, BLOCK_SIZE), CUT_RANGE));

	return start && end ? span_between(start, end) : SPAN("");
}

static struct span keep(struct block *block, struct span bytes)
{
	return bytes.size && (uintptr_t)bytes.data - (uintptr_t)block->text.data >= block->text.size
	               ? arena_copy(&block->copies, bytes)
	               : bytes;
}

/* Stops at the end of the array, which is for the caller's parser to see. */
static bool keep_value(void *context, const struct json_value *value)
{
	struct block *block = context;
	struct call call = { *value, 0, (uint32_t)yajl_get_bytes_consumed(block->parser->yajl) };

	if (value->token >= JSON_TEXT)
		call.value.text = keep(block, value->text);
	if (value->key.data == block->parser->matcher.key.data)
		call.value.key = keep(block, value->key);
	ARRAY_PUSH(block->calls, call);
	return json_parser_depth(block->parser) != 0;
}

static bool keep_integers(void *context, uint8_t id, const int64_t *values, size_t count)
{
	struct block *block = context;

	ARRAY_PUSH(block->calls, (struct call){ .value.id = id, .integers = (uint32_t)count });
	ARRAY_APPEND(block->integers, values, count);
	return true;
}

static bool parses(struct json_parser *parser, struct span text)
{
	return json_parser_feed(parser, text) == yajl_status_ok;
}

/* An array is put round the items. One more can open inside it only if they ended at a comma. */
static bool parse_items(struct json_parser *parser, const struct json_path *array, struct span text)
{
	struct json_matcher *matcher = &parser->matcher;

	matcher->next = NULL;
	if (!parses(parser, SPAN("[")))
		return false;
	matcher->other_depth = 0;
	json_matcher_enter(matcher, array);
	if (!parses(parser, text) || json_parser_depth(parser) != 1 || !json_match_flush(matcher))
		return false;
	matcher->next = NULL;
	return parses(parser, SPAN("[")) && json_parser_depth(parser) == 2;
}

static void parse_block(void *context, unsigned worker, size_t index)
{
	struct bulk *bulk = context;
	struct block *block = &bulk->blocks[worker];
	struct json_reader keeper = *bulk->parser->matcher.reader;
	struct json_parser parser;
	struct error ignored; /* The caller's parser meets it again. */

	keeper.nesting_limit -= bulk->parser->long_depth - 1;
	keeper.take = keep_value;
	keeper.take_integers = keep_integers;
	keeper.context = block;
	keeper.error = &ignored;
	block->calls.count = block->integers.count = 0;
	arena_reset(&block->copies);
	block->text = cut_block(bulk, index);
	block->parser = &parser;
	json_parser_init(&parser, &keeper);
	block->is_whole =
		block->text.size && parse_items(&parser, bulk->parser->long_array, block->text);
	json_parser_release(&parser);
	block->parser = NULL;
}

static bool give_block(void *context, unsigned worker, size_t index)
{
	struct bulk *bulk = context;
	const struct json_reader *reader = bulk->parser->matcher.reader;
	const struct block *block = &bulk->blocks[worker];
	size_t integers = 0;

	(void)index;
	if (!block->is_whole)
		return false;
	for (size_t i = 0; i < block->calls.count; i++) {
		const struct call *call = &block->calls.items[i];

		bulk->failed = call->integers
		                       ? !reader->take_integers(reader->context, call->value.id,
		                                                block->integers.items + integers,
		                                                call->integers)
		                       : !reader->take(reader->context, &call->value);
		integers += call->integers;
		if (bulk->failed) {
			bulk->taken += call->end;
			return false;
		}
	}
	bulk->taken += block->text.size;
	return true;
}

bool json_take_items(const struct json_parser *parser, struct span text, unsigned threads,
                     size_t *taken)
{
	struct bulk bulk = { .parser = parser, .text = text };
	struct pipeline pipeline = { .count = text.size / BLOCK_SIZE,
		                     .alone = 1,
		                     .prepare = parse_block,
		                     .deliver = give_block,
		                     .context = &bulk };

	parallel_pipeline(threads, &pipeline);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		ARRAY_RELEASE(bulk.blocks[i].calls);
		ARRAY_RELEASE(bulk.blocks[i].integers);
		arena_release(&bulk.blocks[i].copies);
	}
	*taken = bulk.taken;
	return !bulk.failed;
}
