/*
 * The text is cut into pieces at places that look like the start of an item, and each is parsed as
 * an array of its own. A piece counts only if it and all before it turn out to be whole items.
 */
#include "io/json_bulk.h"

#include "base/arena.h"
#include "base/parallel.h"
#include "base/word.h"
#include "io/json_parser.h"

#define PIECE (64 * KIB)
/* A cut is looked for only this far, so that text without any costs little. */
#define CUT_RANGE (16 * KIB)

struct token {
	struct span text;
	enum json_token kind;
	uint32_t end; /* in its piece */
};

struct piece {
	_Alignas(64) bool is_wanted; /* each worker's is on its own cache line */
	bool is_whole;
	struct span text;
	ARRAY(int64_t) values;

	/* The rest is for objects. */
	yajl_handle parser;
	ARRAY(struct token) tokens;
	struct arena copies; /* of the tokens that are not in the text as they are */
	size_t depth;
};

struct taking {
	const struct json_handler *handler;
	void *context;
	enum json_bulk kind;
	struct span text;
	size_t taken;
	bool failed;
	struct piece pieces[MAX_THREADS];
};

static bool skip_token(struct span *text, struct span token)
{
	*text = span_after(*text, span_leading(*text, is_space));
	return span_skip(text, token);
}

const char *json_find_item(struct span text, enum json_bulk kind)
{
	const char *comma;

	while ((comma = memchr(text.data, ',', text.size))) {
		text = span_between(comma + 1, span_end(text));
		if (kind != JSON_OBJECTS ||
		    (skip_token(&text, SPAN("{")) && skip_token(&text, SPAN("\"id\""))))
			return comma + 1;
	}
	return NULL;
}

/* The text of the piece at `index`, which is empty if a cut is lacking. */
static struct span cut_piece(const struct taking *taking, size_t index)
{
	struct span from = span_after(taking->text, index * PIECE);
	const char *start =
		index ? json_find_item(span_head(from, CUT_RANGE), taking->kind) : from.data;
	const char *end =
		json_find_item(span_head(span_after(from, PIECE), CUT_RANGE), taking->kind);

	return start && end ? span_between(start, end) : SPAN("");
}

static bool parses(yajl_handle parser, struct span text)
{
	return json_parser_feed(parser, text) == yajl_status_ok;
}

static int on_integer(void *context, const char *text, size_t size)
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

static bool parse_integers(struct piece *piece)
{
	static const yajl_callbacks callbacks = { .yajl_number = on_integer };
	yajl_handle parser = json_parser_new(&callbacks, piece);
	bool ok;

	piece->values.count = 0;
	ARRAY_RESERVE(piece->values, piece->text.size / 2 + 1);
	ok = has_only_numbers(piece->text) && parses(parser, SPAN("[")) &&
	     parses(parser, piece->text);
	yajl_free(parser);
	return ok;
}

/* Stops at the end of the array, which is for the caller's parser to see. */
static bool keep_token(void *context, enum json_token kind, struct span text)
{
	struct piece *piece = context;

	if (kind == JSON_OPEN)
		piece->depth++;
	else if (kind == JSON_CLOSE)
		piece->depth--;
	else if ((uintptr_t)text.data - (uintptr_t)piece->text.data >= piece->text.size)
		text = arena_copy(&piece->copies, text);
	ARRAY_PUSH(piece->tokens,
	           (struct token){ text, kind, (uint32_t)yajl_get_bytes_consumed(piece->parser) });
	return piece->depth != 0;
}

/* An array is put round the items. Its last one opens only where one of theirs could. */
static bool parse_objects(struct piece *piece)
{
	struct json_sink sink = { keep_token, piece };
	bool ok;

	piece->parser = json_parser_new(&json_sink_callbacks, &sink);
	piece->tokens.count = piece->depth = 0;
	arena_reset(&piece->copies);
	ok = parses(piece->parser, SPAN("[")) && parses(piece->parser, piece->text) &&
	     piece->depth == 1 && parses(piece->parser, SPAN("{")) && piece->depth == 2;
	yajl_free(piece->parser);
	return ok;
}

static void parse_piece(void *context, unsigned worker, size_t index)
{
	struct taking *taking = context;
	struct piece *piece = &taking->pieces[worker];

	piece->is_wanted = taking->kind != JSON_IGNORED_INTEGERS;
	piece->text = cut_piece(taking, index);
	piece->is_whole = piece->text.size &&
	                  (taking->kind == JSON_OBJECTS ? parse_objects : parse_integers)(piece);
}

/* The first token and the last are those that parse_objects() added. */
static bool give_objects(struct taking *taking, const struct piece *piece)
{
	for (size_t i = 1; i < piece->tokens.count - 1; i++) {
		const struct token *token = &piece->tokens.items[i];

		if (!taking->handler->take(taking->context, token->kind, token->text)) {
			taking->taken += token->end;
			return false;
		}
	}
	return true;
}

static bool give_piece(void *context, unsigned worker, size_t index)
{
	struct taking *taking = context;
	const struct piece *piece = &taking->pieces[worker];

	(void)index;
	if (!piece->is_whole)
		return false;
	taking->failed =
		taking->kind == JSON_OBJECTS
			? !give_objects(taking, piece)
			: !taking->handler->take_integers(taking->context, piece->values.items,
	                                                  piece->values.count);
	if (!taking->failed)
		taking->taken += piece->text.size;
	return !taking->failed;
}

bool json_take_items(const struct json_handler *handler, void *context, enum json_bulk kind,
                     struct span text, unsigned threads, size_t *taken)
{
	struct taking taking = {
		.handler = handler, .context = context, .kind = kind, .text = text
	};
	struct pipeline pipeline = { .count = text.size / PIECE,
		                     .alone = 1,
		                     .prepare = parse_piece,
		                     .deliver = give_piece,
		                     .context = &taking };

	parallel_pipeline(threads, &pipeline);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		ARRAY_RELEASE(taking.pieces[i].values);
		ARRAY_RELEASE(taking.pieces[i].tokens);
		arena_release(&taking.pieces[i].copies);
	}
	*taken = taking.taken;
	return !taking.failed;
}
