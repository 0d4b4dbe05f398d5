/*
 * The parts of a frame, and the one name that they have in folded text:
 *
 *     shop`Cart::add(Item) (src/cart.cc:42)_[k]
 *     shop.Cart.add:42
 */
#ifndef PROFILE_FRAME_H
#define PROFILE_FRAME_H

#include "base/buffer.h"
#include "base/word.h"

/* A part that is missing is empty, or 0. */
struct frame {
	struct span module, function;
	struct span file;
	int64_t line;
	bool has_bare_line; /* the line follows a colon, with no file, as in Java */
	struct span mark;   /* the kind of code, such as `_[k]` */
};

/* Appends the frame's name. */
void frame_add_name(struct buffer *out, const struct frame *frame);

/* Splits a name. Parentheses at its end are taken for a position only if they hold a line. */
struct frame frame_parse(struct span name);

/* Splits module`function at the first backtick, if neither part is empty, and nothing else. */
struct frame frame_split_module(struct span name);

/* Splits off the mark, and nothing else. */
struct frame frame_split_mark(struct span name);

/* Removes `:LINE` and returns the line, or 0 if there is none. */
int64_t position_chop_line(struct span *text);

/* What follows the last slash. */
static inline struct span path_base_name(struct span path)
{
	const char *slash = span_find_last(path, '/');

	return slash ? span_between(slash + 1, span_end(path)) : path;
}

/* The name of a Java class, without the suffix that a hidden one gets in each run. */
struct span java_class_without_suffix(struct span name);

/* Appends the source file of a Java method, as in shop/Cart.java for shop.Cart$Item.add. */
void frame_add_java_file(struct buffer *out, struct span method);

/* True for 0xHEX and +0xHEX. */
bool name_is_address(struct span name);

/* `name` without a trailing +0xHEX, unless nothing but a module would be left. */
static ALWAYS_INLINE struct span name_without_offset(struct span name)
{
	size_t digits = span_trailing_digits(name, true);
	struct span rest = { name.data, name.size - digits };

	if (digits && span_chop(&rest, SPAN("+0x")) && rest.size && span_last(rest) != '`')
		return rest;
	return name;
}

#endif
