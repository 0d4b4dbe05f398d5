#include "profile/frame.h"

#include "profile/brackets.h"

void frame_add_name(struct buffer *out, const struct frame *frame)
{
	bool has_parentheses = !frame->has_bare_line && (frame->file.size || frame->line);

	buffer_add(out, frame->module);
	if (frame->module.size)
		buffer_add_char(out, '`');
	buffer_add(out, frame->function);
	if (has_parentheses) {
		buffer_add(out, SPAN(" ("));
		buffer_add(out, frame->file);
	}
	if (frame->line) {
		buffer_add_char(out, ':');
		buffer_add_i64(out, frame->line);
	}
	if (has_parentheses)
		buffer_add_char(out, ')');
	buffer_add(out, frame->mark);
}

struct frame frame_split_mark(struct span name)
{
	struct span mark = span_after(name, name.size - MIN(name.size, sizeof "_[k]" - 1));

	if (mark.size == name.size || !span_starts(mark, SPAN("_[")) || span_last(mark) != ']')
		mark.size = 0;
	name.size -= mark.size;
	return (struct frame){
		.module = SPAN(""), .function = name, .file = SPAN(""), .mark = mark
	};
}

int64_t position_chop_line(struct span *text)
{
	struct span rest = span_head(*text, text->size - span_trailing(*text, is_digit));
	struct span digits = span_after(*text, rest.size);
	uint64_t line;

	if (!span_chop(&rest, SPAN(":")) || span_last(rest) == ':' || !span_to_u64(digits, &line) ||
	    line > INT64_MAX || digits.data[0] == '0')
		return 0;
	*text = rest;
	return (int64_t)line;
}

/* The ` (` before the position at the end of `name`. A path need not balance its parentheses. */
static const char *find_position(struct span name)
{
	const char *open = name_opening_parenthesis(name);

	if (open && open > name.data && open[-1] == ' ')
		return open - 1;
	while ((open = span_find_last(name, '(')) && open > name.data && open[-1] != ' ')
		name = span_between(name.data, open);
	return open && open > name.data ? open - 1 : NULL;
}

static void chop_position(struct span *name, struct frame *frame)
{
	struct span rest = *name;
	bool has_parentheses = span_chop(&rest, SPAN(")"));
	int64_t line = position_chop_line(&rest);
	const char *start = line && has_parentheses ? find_position(*name) : NULL;

	if (start) {
		frame->file = span_between(start + 2, span_end(rest));
		*name = span_between(name->data, start);
	} else if (line && !has_parentheses && span_has(rest, '.')) {
		frame->has_bare_line = true;
		*name = rest;
	} else {
		return;
	}
	frame->line = line;
}

struct frame frame_parse(struct span name)
{
	struct frame frame = frame_split_mark(name), parts;

	chop_position(&frame.function, &frame);
	parts = frame_split_module(frame.function);
	frame.module = parts.module;
	frame.function = parts.function;
	return frame;
}

struct frame frame_split_module(struct span name)
{
	struct frame frame = { .function = name, .file = SPAN(""), .mark = SPAN("") };

	frame.module = span_take_until(&frame.function, '`');
	if (!frame.module.size || !frame.function.size) {
		frame.module.size = 0;
		frame.function = name;
	}
	return frame;
}

/* Removes one of `separators` and a number from the end. No part of a Java name starts so. */
static bool chop_number(struct span *name, const char *separators)
{
	struct span rest = { name->data, name->size - span_trailing(*name, is_hex) };

	if (rest.size == name->size || !span_chop(&rest, SPAN("0x")))
		rest.size = name->size - span_trailing(*name, is_digit);
	if (rest.size == name->size || rest.size < 2 ||
	    !span_has(span_of(separators), span_last(rest)))
		return false;
	name->size = rest.size - 1;
	return true;
}

/*
 * A hidden class has a suffix that differs with each run, and with each writer:
 *
 *     demo.App$$Lambda$93+0x00007f576c008880/299644693
 *     demo.App$$Lambda/0x0000000084046a28
 *     java/lang/invoke/LambdaForm$MH.0x00007f3700003000
 */
struct span java_class_without_suffix(struct span name)
{
	struct span lambda;

	while (chop_number(&name, "/.+"))
		;
	lambda = name;
	return chop_number(&lambda, "$") && span_ends(lambda, SPAN("$$Lambda")) ? lambda : name;
}

void frame_add_java_file(struct buffer *out, struct span method)
{
	const char *dot = span_find_last(method, '.');
	struct span class = span_between(method.data, dot ? dot : span_end(method));
	size_t start = out->size;

	buffer_add(out, span_take_until(&class, '$'));
	for (size_t i = start; i < out->size; i++)
		if (out->data[i] == '.')
			out->data[i] = '/';
	buffer_add(out, SPAN(".java"));
}

bool name_is_address(struct span name)
{
	span_skip(&name, SPAN("+"));
	return span_skip(&name, SPAN("0x")) && span_all(name, is_hex);
}
