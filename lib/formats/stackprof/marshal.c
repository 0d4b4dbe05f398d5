/*
 * A link (`@`) names an earlier object by its number, so every object is counted, even in parts
 * that are passed over. A link is followed by reading its object again from where it stands.
 */
#include "formats/stackprof/marshal.h"

#include "base/word.h"
#include "formats/stackprof/marshal_text.h"
#include "io/input.h"

/* Links can make a small file stand for a huge document; it may grow by this and 16 times its size.
 */
#define LINKED_ALLOWANCE (64 * MIB)

/* Objects that are evenly spaced, as the millions of bignums in `raw` are. */
struct object_run {
	size_t first, offset, stride;
};

/* What to do with a value. */
enum use { PASS_OVER, AS_VALUE, AS_KEY };

struct marshal {
	struct span all, rest;
	struct json_matcher *matcher;
	struct error *error;
	ARRAY(struct span) symbols;
	ARRAY(struct object_run) objects;
	size_t object_count, next_offset; /* where one more would continue the last run */
	bool is_rereading;
	size_t allowance;
	unsigned depth;
	size_t open[MARSHAL_NESTING_LIMIT]; /* the offsets of the objects being read */
	struct buffer text;
};

static bool read_value(struct marshal *marshal, enum use use);

static size_t offset_of(const struct marshal *marshal)
{
	return marshal->all.size - marshal->rest.size;
}

static bool damaged(const struct marshal *marshal, const char *cause)
{
	return FAIL(marshal->error, "the Marshal data is damaged at byte %zu: %s",
	            offset_of(marshal), cause);
}

static ALWAYS_INLINE bool take_bytes(struct marshal *marshal, size_t size, struct span *bytes)
{
	if (UNLIKELY(size > marshal->rest.size))
		return FAIL(
			marshal->error,
			"the Marshal data is truncated at byte %zu; copy or record the dump again",
			marshal->all.size);
	*bytes = (struct span){ marshal->rest.data, size };
	marshal->rest = (struct span){ marshal->rest.data + size, marshal->rest.size - size };
	return true;
}

static ALWAYS_INLINE bool take_byte(struct marshal *marshal, char *byte)
{
	struct span bytes;

	if (!take_bytes(marshal, 1, &bytes))
		return false;
	*byte = bytes.data[0];
	return true;
}

/* A first byte of 1 to 4, or minus that, counts the bytes that follow; others are the value, off
 * by 5. */
static ALWAYS_INLINE bool take_fixnum(struct marshal *marshal, int64_t *value)
{
	struct span bytes;
	char byte;
	int64_t first;

	if (!take_byte(marshal, &byte))
		return false;
	first = (uint8_t)byte - (byte & 0x80) * 2;
	*value = first > 0 ? first - 5 : first < 0 ? first + 5 : 0;
	if (first > 4 || first < -4 || !first)
		return true;
	if (!take_bytes(marshal, (size_t)(first < 0 ? -first : first), &bytes))
		return false;
	*value = (int64_t)little_endian(bytes) - (first < 0 ? (int64_t)1 << 8 * bytes.size : 0);
	return true;
}

static ALWAYS_INLINE bool take_count(struct marshal *marshal, size_t *count)
{
	int64_t value = 0;

	if (!take_fixnum(marshal, &value))
		return false;
	*count = (size_t)value;
	return value >= 0 || damaged(marshal, "a length is negative");
}

static bool take_string(struct marshal *marshal, struct span *text)
{
	size_t size;

	return take_count(marshal, &size) &&
	       (size <= RECORD_LIMIT || FAIL(marshal->error, JSON_LONG_STRING)) &&
	       take_bytes(marshal, size, text);
}

static ALWAYS_INLINE void count_object(struct marshal *marshal, size_t offset)
{
	struct object_run *last;

	if (marshal->is_rereading)
		return;
	if (UNLIKELY(!marshal->objects.count || offset != marshal->next_offset)) {
		if (marshal->objects.count &&
		    ARRAY_LAST(marshal->objects).first + 1 == marshal->object_count)
			ARRAY_LAST(marshal->objects).stride =
				offset - ARRAY_LAST(marshal->objects).offset;
		else
			ARRAY_PUSH(marshal->objects,
			           (struct object_run){ marshal->object_count, offset, 0 });
	}
	last = &ARRAY_LAST(marshal->objects);
	marshal->next_offset = offset + last->stride;
	marshal->object_count++;
}

static size_t find_object(const struct marshal *marshal, size_t number)
{
	const struct object_run *run = marshal->objects.items;

	for (size_t count = marshal->objects.count; count > 1; count -= count / 2)
		run += run[count / 2].first <= number ? count / 2 : 0;
	return run->offset + (number - run->first) * run->stride;
}

static bool spend(struct marshal *marshal, size_t bytes)
{
	if (bytes > marshal->allowance)
		return FAIL(
			marshal->error,
			"shared objects make the dump larger than the limit of 16 times its size");
	marshal->allowance -= bytes;
	return true;
}

static bool give(struct marshal *marshal, enum use use, enum json_token kind, struct span text)
{
	if (use == PASS_OVER)
		return true;
	return spend(marshal, text.size) &&
	       json_match(marshal->matcher, use == AS_KEY ? JSON_KEY : kind, text);
}

/* Gives what has been written to `text`, and empties it. */
static bool give_spelled(struct marshal *marshal, enum use use, enum json_token kind)
{
	struct span text = buffer_span(&marshal->text);

	marshal->text.size = 0;
	return give(marshal, use, kind, text);
}

static ALWAYS_INLINE bool give_integer(struct marshal *marshal, enum use use, int64_t value)
{
	if (use == PASS_OVER || (use == AS_VALUE && json_match_batched(marshal->matcher, value)))
		return true;
	buffer_add_i64(&marshal->text, value);
	return give_spelled(marshal, use, JSON_LITERAL);
}

static ALWAYS_INLINE bool read_bignum(struct marshal *marshal, enum use use)
{
	struct span digits;
	size_t pairs;
	char sign;

	count_object(marshal, offset_of(marshal) - 1);
	if (!take_byte(marshal, &sign) || !take_count(marshal, &pairs) ||
	    !take_bytes(marshal, 2 * pairs, &digits))
		return false;
	if (digits.size < 8 || (digits.size == 8 && !(digits.data[7] & 0x80))) {
		/* The word that ends with the digits, if it is all in the file, saves a loop. */
		bool has_word = digits.size && offset_of(marshal) >= WORD_SIZE;
		int64_t size = (int64_t)(has_word ? word_load(span_end(digits) - WORD_SIZE) >>
		                                            8 * (WORD_SIZE - digits.size)
		                                  : little_endian(digits));

		return give_integer(marshal, use, sign == '-' ? -size : size);
	}
	return use == PASS_OVER ||
	       give_spelled(marshal, use,
	                    marshal_spell_bignum(&marshal->text, sign == '-', digits));
}

/* NOLINTBEGIN(misc-no-recursion): enter() bounds the depth */

/* Integers are read in line, since they are nearly all of a dump. */
static ALWAYS_INLINE bool read_item(struct marshal *marshal, enum use use)
{
	char type = span_last(span_head(marshal->rest, 1));
	int64_t value = 0;

	if (UNLIKELY(type != 'i' && type != 'l'))
		return read_value(marshal, use);
	marshal->rest = span_after(marshal->rest, 1);
	return type == 'l' ? read_bignum(marshal, use)
	                   : take_fixnum(marshal, &value) && give_integer(marshal, use, value);
}

/* PASS_OVER for a value that nobody wants. */
static enum use value_use(const struct marshal *marshal, enum use outer)
{
	return outer == AS_VALUE && !json_matcher_skips(marshal->matcher) ? AS_VALUE : PASS_OVER;
}

static bool enter(struct marshal *marshal, size_t offset)
{
	if (marshal->depth == MARSHAL_NESTING_LIMIT)
		return FAIL(marshal->error, "the dump is nested deeper than the limit of 512");
	marshal->open[marshal->depth++] = offset;
	return true;
}

/* Reads an array's items, or pairs of keys and values. JSON has no key for such a thing. */
static bool read_container(struct marshal *marshal, enum use use, size_t offset, char bracket)
{
	size_t count;
	bool ok = take_count(marshal, &count) && enter(marshal, offset) &&
	          (use == AS_VALUE ? json_match(marshal->matcher, JSON_OPEN,
	                                        bracket == '[' ? SPAN("[") : SPAN("{"))
	                           : give(marshal, use, JSON_TEXT, SPAN("(object)")));
	enum use item = value_use(marshal, use);

	if (bracket == '[')
		while (ok && count--)
			ok = read_item(marshal, item);
	else
		while (ok && count--)
			ok = read_item(marshal, use == AS_VALUE ? AS_KEY : PASS_OVER) &&
			     read_item(marshal, value_use(marshal, use));
	if (!ok)
		return false;
	marshal->depth--;
	return use != AS_VALUE ||
	       json_match(marshal->matcher, JSON_CLOSE, bracket == '[' ? SPAN("]") : SPAN("}"));
}

/* Reads the one value inside the object at `offset`. */
static bool read_inner(struct marshal *marshal, enum use use, size_t offset)
{
	if (!enter(marshal, offset) || !read_item(marshal, use))
		return false;
	marshal->depth--;
	return true;
}

/* Reads a symbol, whose type byte has been taken. */
static bool take_symbol(struct marshal *marshal, char type, struct span *name)
{
	size_t index;

	if (type == ':') {
		if (!take_string(marshal, name))
			return false;
		if (!marshal->is_rereading)
			ARRAY_PUSH(marshal->symbols, *name);
		return true;
	}
	if (type != ';' || !take_count(marshal, &index) || index >= marshal->symbols.count)
		return damaged(marshal, "a symbol is missing");
	*name = marshal->symbols.items[index];
	return true;
}

static bool take_class(struct marshal *marshal, struct span *name)
{
	bool has_encoding = span_skip(&marshal->rest, SPAN("I"));
	char type;

	return take_byte(marshal, &type) && take_symbol(marshal, type, name) &&
	       (!has_encoding || read_container(marshal, PASS_OVER, 0, '{'));
}

static bool follow_link(struct marshal *marshal, enum use use)
{
	struct span after;
	size_t number, offset;
	bool was_rereading = marshal->is_rereading, ok;

	if (!take_count(marshal, &number))
		return false;
	if (number >= marshal->object_count)
		return damaged(marshal, "a link leads to no object");
	if (use == PASS_OVER)
		return true;
	offset = find_object(marshal, number);
	for (unsigned i = 0; i < marshal->depth; i++)
		if (marshal->open[i] == offset)
			return give(marshal, use, JSON_TEXT, SPAN("(circular)"));
	after = marshal->rest;
	marshal->rest = span_after(marshal->all, offset);
	marshal->is_rereading = true;
	ok = read_item(marshal, use) && spend(marshal, offset_of(marshal) - offset);
	marshal->is_rereading = was_rereading;
	marshal->rest = after;
	return ok;
}

/* An object that dumped itself is counted after its variables, unlike all others. */
static bool read_dumped(struct marshal *marshal, enum use use, size_t offset, bool *has_variables)
{
	struct span class, stored;

	if (!take_class(marshal, &class) || !take_string(marshal, &stored) ||
	    (*has_variables && !read_container(marshal, PASS_OVER, offset, '{')))
		return false;
	*has_variables = false;
	count_object(marshal, offset);
	return use == PASS_OVER ||
	       give_spelled(marshal, use, marshal_spell_dumped(&marshal->text, class, stored));
}

/* Reads what is counted as an object, but for bignums and those that dumped themselves. */
static bool read_object(struct marshal *marshal, enum use use, char type, size_t offset)
{
	struct span text, flags;

	count_object(marshal, offset);
	switch (type) {
	case '"':
	case 'c': /* a class or a module, by name */
	case 'm':
	case 'M':
		return take_string(marshal, &text) && give(marshal, use, JSON_TEXT, text);
	case '/':
		return take_string(marshal, &text) && take_bytes(marshal, 1, &flags) &&
		       give(marshal, use, JSON_TEXT, text);
	case 'f':
		return take_string(marshal, &text) &&
		       give_spelled(marshal, use, marshal_spell_float(&marshal->text, text));
	case '[':
	case '{':
		return read_container(marshal, use, offset, type);
	case '}': /* a hash, then its default */
		return read_container(marshal, use, offset, '{') &&
		       read_inner(marshal, PASS_OVER, offset);
	case 'o': /* an object or a struct, as a hash of its variables */
	case 'S':
		return take_class(marshal, &text) && read_container(marshal, use, offset, '{');
	case 'U': /* an object that stands for itself by another */
	case 'd':
		return take_class(marshal, &text) && read_inner(marshal, use, offset);
	default:
		return damaged(marshal, "an unknown type of value");
	}
}

static bool read_bare(struct marshal *marshal, enum use use, char type, bool *has_variables)
{
	size_t offset = offset_of(marshal) - 1;
	struct span name;

	switch (type) {
	case '0':
		return give(marshal, use, JSON_LITERAL, SPAN("null"));
	case 'T':
		return give(marshal, use, JSON_LITERAL, SPAN("true"));
	case 'F':
		return give(marshal, use, JSON_LITERAL, SPAN("false"));
	case ':':
	case ';':
		return take_symbol(marshal, type, &name) && give(marshal, use, JSON_TEXT, name);
	case '@':
		return follow_link(marshal, use);
	case 'l':
		return read_bignum(marshal, use);
	case 'u':
		return read_dumped(marshal, use, offset, has_variables);
	default:
		return read_object(marshal, use, type, offset);
	}
}

/* A value may have variables after it (`I`), and modules or a subclass before it (`e`, `C`). */
static bool read_value(struct marshal *marshal, enum use use)
{
	bool has_variables = span_skip(&marshal->rest, SPAN("I"));
	struct span class;
	char type;

	do
		if (!take_byte(marshal, &type))
			return false;
	while ((type == 'e' || type == 'C') && take_class(marshal, &class));
	return type != 'e' && type != 'C' && read_bare(marshal, use, type, &has_variables) &&
	       (!has_variables || read_container(marshal, PASS_OVER, 0, '{'));
}

/* NOLINTEND(misc-no-recursion) */

bool marshal_read(struct span bytes, const struct json_reader *reader)
{
	struct json_matcher matcher;
	struct marshal marshal = {
		.all = bytes,
		.rest = span_after(bytes, MARSHAL_MAGIC.size),
		.matcher = &matcher,
		.error = reader->error,
		.allowance = LINKED_ALLOWANCE + 16 * bytes.size,
	};
	bool ok;

	json_matcher_init(&matcher, reader);
	ok = read_item(&marshal, AS_VALUE);
	/* `stackprof --dump` ends its output with a newline. */
	if (ok && marshal.rest.size && !span_equal(marshal.rest, SPAN("\n")))
		ok = damaged(&marshal,
		             "more follows the dump; give each dump as a file of its own");
	json_matcher_release(&matcher);
	ARRAY_RELEASE(marshal.symbols);
	ARRAY_RELEASE(marshal.objects);
	buffer_release(&marshal.text);
	return ok;
}
