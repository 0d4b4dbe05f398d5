#include "io/json_paths.h"

#include "base/text.h"
#include "base/weight.h"
#include "io/input.h"

static bool is_item(struct span key)
{
	return key.size == 1 && key.data[0] == '*';
}

static const struct json_path *row_of(const struct json_reader *reader, uint8_t id)
{
	const struct json_path *row = reader->paths;

	while (row->id != id)
		row++;
	return row;
}

bool json_fail_value(const struct json_reader *reader, uint8_t id)
{
	const struct json_path *row = row_of(reader, id);

	/* An item goes by the name of its array. */
	while (is_item(row->key) && row->parent != JSON_DOCUMENT)
		row = row_of(reader, row->parent);
	if (is_item(row->key))
		return FAIL(reader->error, "this JSON is not a %s", reader->noun);
	return FAIL(reader->error, "'%s' has a value of the wrong type or range for a %s",
	            row->key.data, reader->noun);
}

void json_matcher_init(struct json_matcher *matcher, const struct json_reader *reader)
{
	memset(matcher, 0, offsetof(struct json_matcher, batch));
	matcher->reader = reader;
	for (size_t i = reader->path_count; i--;)
		if (!(reader->unwanted >> reader->paths[i].parent & 1))
			matcher->first_rows[reader->paths[i].parent] = &reader->paths[i];
	matcher->next = matcher->first_rows[JSON_DOCUMENT];
}

void json_matcher_release(struct json_matcher *matcher)
{
	ARRAY_RELEASE(matcher->open);
	buffer_release(&matcher->key);
	buffer_release(&matcher->copy);
}

/* The row after this one if it has the same parent, or NULL. */
static const struct json_path *sibling(const struct json_matcher *matcher,
                                       const struct json_path *row)
{
	const struct json_reader *reader = matcher->reader;

	return row + 1 < reader->paths + reader->path_count && row[1].parent == row->parent
	               ? row + 1
	               : NULL;
}

/* Prepares for the next item of the innermost array, or for the next key. */
static void await_next(struct json_matcher *matcher)
{
	const struct json_path *parent = matcher->open.count ? ARRAY_LAST(matcher->open) : NULL;
	const struct json_path *next =
		!parent || parent->type != JSON_OBJECT
			? matcher->first_rows[parent ? parent->id : JSON_DOCUMENT]
			: NULL;

	matcher->next = next;
	matcher->batch_limit = next && next->type == JSON_INTEGERS ? JSON_BATCH : 0;
}

void json_matcher_enter(struct json_matcher *matcher, const struct json_path *array)
{
	ARRAY_PUSH(matcher->open, array);
	await_next(matcher);
}

static void match_key(struct json_matcher *matcher, struct span key)
{
	const struct json_path *row = matcher->first_rows[ARRAY_LAST(matcher->open)->id];

	while (row && !span_equal(row->key, key) && !is_item(row->key))
		row = sibling(matcher, row);
	if (row && is_item(row->key))
		buffer_set(&matcher->key, key);
	if (row && row->type > JSON_LONG_ARRAY && matcher->reader->unwanted >> row->id & 1)
		row = NULL;
	matcher->next = row;
}

bool json_match_flush(struct json_matcher *matcher)
{
	const struct json_reader *reader = matcher->reader;
	size_t count = matcher->batched;

	matcher->batched = 0;
	return !count ||
	       reader->take_integers(reader->context, matcher->next->id, matcher->batch, count);
}

static bool give(const struct json_matcher *matcher, const struct json_path *row,
                 struct json_value *value)
{
	value->id = row->id;
	value->key = is_item(row->key) ? buffer_span(&matcher->key) : row->key;
	return matcher->reader->take(matcher->reader->context, value);
}

static bool fits(enum json_type type, struct json_value *value)
{
	char first = span_last(span_head(value->text, 1));

	if (type == JSON_ANY)
		return true;
	if (value->token == JSON_OPEN)
		return first == '{' ? type == JSON_OBJECT
		                    : type == JSON_ARRAY || type == JSON_LONG_ARRAY;
	if (value->token == JSON_TEXT)
		return type == JSON_STRING;
	if (type == JSON_NUMBER)
		return is_digit(first) || first == '-';
	return type >= JSON_INTEGER && json_integer(value->text, &value->integer);
}

static void copy_token(struct buffer *copy, enum json_token token, struct span text)
{
	char last = span_last(buffer_span(copy));

	if (token != JSON_CLOSE && last && last != '{' && last != '[' && last != ':')
		buffer_add_char(copy, ',');
	(token == JSON_KEY || token == JSON_TEXT ? text_add_json : buffer_add)(copy, text);
	if (token == JSON_KEY)
		buffer_add_char(copy, ':');
}

/* Takes a token of a value that is skipped or copied. */
static bool pass(struct json_matcher *matcher, enum json_token token, struct span text)
{
	const struct json_path *copied = matcher->copied;

	if (copied)
		copy_token(&matcher->copy, token, text);
	matcher->other_depth += (size_t)((token == JSON_OPEN) - (token == JSON_CLOSE));
	if (matcher->other_depth) {
		matcher->next = NULL;
		matcher->batch_limit = 0;
		return true;
	}
	matcher->copied = NULL;
	await_next(matcher);
	return !copied || give(matcher, copied,
	                       &(struct json_value){ .token = JSON_LITERAL,
	                                             .text = buffer_span(&matcher->copy) });
}

static bool match_value(struct json_matcher *matcher, struct json_value *value)
{
	const struct json_path *first = matcher->next, *row = first;
	bool is_member = matcher->open.count && ARRAY_LAST(matcher->open)->type == JSON_OBJECT;

	while (!fits(row->type, value)) {
		if (is_member && value->token == JSON_LITERAL && value->text.data[0] == 'n')
			return true;
		if (!(row = sibling(matcher, row)) || !span_equal(row->key, first->key))
			return json_fail_value(matcher->reader, first->id);
	}
	if (row->type == JSON_INTEGERS)
		return json_match_batched(matcher, value->integer);
	if (value->token == JSON_OPEN && row->type == JSON_ANY) {
		matcher->copied = row;
		matcher->copy.size = 0;
		return pass(matcher, value->token, value->text);
	}
	if (value->token == JSON_OPEN)
		json_matcher_enter(matcher, row);
	return give(matcher, row, value);
}

static bool fail_depth(const struct json_reader *reader)
{
	struct buffer limit = { 0 };

	buffer_add_grouped(&limit, WEIGHT(reader->nesting_limit));
	error_format(reader->error, "the %s is nested deeper than the limit of %s", reader->noun,
	             buffer_string(&limit));
	buffer_release(&limit);
	return false;
}

bool json_match(struct json_matcher *matcher, enum json_token token, struct span text)
{
	struct json_value value = { .token = token, .text = text };
	const struct json_path *closed;

	if (text.size > RECORD_LIMIT)
		return FAIL(matcher->reader->error, JSON_LONG_STRING);
	if (matcher->batched && !json_match_flush(matcher))
		return false;
	if (token == JSON_OPEN &&
	    matcher->open.count + matcher->other_depth >= matcher->reader->nesting_limit)
		return fail_depth(matcher->reader);
	if (matcher->other_depth || (token == JSON_OPEN && !matcher->next))
		return pass(matcher, token, text);
	if (token == JSON_KEY) {
		match_key(matcher, text);
		return true;
	}
	if (token != JSON_CLOSE)
		return !matcher->next || match_value(matcher, &value);
	closed = matcher->open.items[--matcher->open.count];
	await_next(matcher);
	return give(matcher, closed, &value);
}
