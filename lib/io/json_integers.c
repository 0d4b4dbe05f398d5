#include "io/json_integers.h"

#include "base/parallel.h"
#include "base/word.h"

#define PIECE (64 * KIB)

struct piece {
	_Alignas(64) bool is_wanted; /* each worker's is on its own cache line */
	bool is_plain;
	size_t size;
	ARRAY(int64_t) values;
};

struct taking {
	const struct json_handler *handler;
	void *context;
	struct span text;
	size_t taken;
	bool is_wanted, failed;
	struct piece pieces[MAX_THREADS];
};

/* yajl does not check for failure. */
static void *reallocate(void *context, void *block, size_t size)
{
	(void)context;
	if (!(block = realloc(block, MAX(size, 1))))
		memory_exhausted();
	return block;
}

static void *allocate(void *context, size_t size)
{
	return reallocate(context, NULL, size);
}

static void release(void *context, void *block)
{
	(void)context;
	free(block);
}

yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context)
{
	yajl_alloc_funcs memory = { allocate, reallocate, release, NULL };
	yajl_handle parser = yajl_alloc(callbacks, &memory, context);

	yajl_config(parser, yajl_dont_validate_strings, 1);
	return parser;
}

static int on_number(void *context, const char *text, size_t size)
{
	struct piece *piece = context;

	return !piece->is_wanted || json_integer((struct span){ text, size },
	                                         &piece->values.items[piece->values.count++]);
}

/* True if `text` may hold nothing but numbers. yajl checks that they are well formed. */
static bool has_only_numbers(struct span text)
{
	uint64_t others = 0;

	for (size_t at = 0; at + WORD_SIZE <= text.size; at += WORD_SIZE)
		others |= word_load(text.data + at);
	for (size_t at = text.size - text.size % WORD_SIZE; at < text.size; at++)
		others |= (uint8_t)text.data[at];
	/* Brackets, braces and letters all have this bit, and digits, signs and blanks do not. */
	return !(others & EVERY_BYTE(0x40U)) && !span_has(text, '"');
}

/* Where the piece at `index` starts: after the last comma before its place. */
static size_t piece_start(struct span text, size_t index)
{
	const char *comma = span_find_last(span_head(text, index * PIECE), ',');

	return comma ? (size_t)(comma + 1 - text.data) : 0;
}

static bool parses(yajl_handle parser, struct span text)
{
	return yajl_parse(parser, (const unsigned char *)text.data, text.size) == yajl_status_ok;
}

static void parse_piece(void *context, unsigned worker, size_t index)
{
	static const yajl_callbacks callbacks = { .yajl_number = on_number };
	struct taking *taking = context;
	struct piece *piece = &taking->pieces[worker];
	struct span text = span_after(span_head(taking->text, piece_start(taking->text, index + 1)),
	                              piece_start(taking->text, index));
	yajl_handle parser = json_parser_new(&callbacks, piece);

	piece->is_wanted = taking->is_wanted;
	piece->size = text.size;
	piece->values.count = 0;
	ARRAY_RESERVE(piece->values, text.size / 2 + 1);
	piece->is_plain = text.size && has_only_numbers(text) && parses(parser, SPAN("[")) &&
	                  parses(parser, text);
	yajl_free(parser);
}

static bool give_piece(void *context, unsigned worker, size_t index)
{
	struct taking *taking = context;
	const struct piece *piece = &taking->pieces[worker];

	(void)index;
	if (!piece->is_plain)
		return false;
	taking->taken += piece->size;
	taking->failed = !taking->handler->integers(taking->context, piece->values.items,
	                                            piece->values.count);
	return !taking->failed;
}

bool json_take_integers(const struct json_handler *handler, void *context, struct span text,
                        unsigned threads, size_t *taken)
{
	struct taking taking = { .handler = handler,
		                 .context = context,
		                 .text = text,
		                 .is_wanted = handler->bulk(context) == JSON_BULK };
	struct pipeline pipeline = { .count = text.size / PIECE,
		                     .alone = 1,
		                     .prepare = parse_piece,
		                     .deliver = give_piece,
		                     .context = &taking };

	parallel_pipeline(threads, &pipeline);
	for (size_t i = 0; i < MAX_THREADS; i++)
		ARRAY_RELEASE(taking.pieces[i].values);
	*taken = taking.taken;
	return !taking.failed;
}
