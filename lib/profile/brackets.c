#include "profile/brackets.h"

static struct span take(struct span *text, size_t size)
{
	struct span taken = span_head(*text, size);

	*text = span_after(*text, size);
	return taken;
}

/* The size of the symbol that follows the word `operator`. */
static size_t operator_size(struct span text)
{
	static const char symbols[][4] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
		                           "<=",  ">=",  "->",  "()",  "[]" };
	size_t size = 0;

	/* LLVM puts no blank between operator< and its list: operator<<int>. */
	if (span_starts(text, SPAN("<<")) && text.size > 2 && is_in_identifier(text.data[2]))
		return 1;
	for (size_t i = 0; i < LENGTH(symbols); i++)
		if (span_starts(text, span_of(symbols[i])))
			return strlen(symbols[i]);
	if (span_starts(text, SPAN("<")) || span_starts(text, SPAN(">")))
		return 1;
	while (size < text.size && text.data[size] && strchr("+-*/%^&|~!=,", text.data[size]))
		size++;
	return size;
}

struct span name_take_token(struct span *text)
{
	size_t size = span_leading(*text, is_in_identifier);

	if (span_equal(span_head(*text, size), SPAN("operator")))
		size += operator_size(span_after(*text, size));
	else if (span_starts(*text, SPAN("::")) || span_starts(*text, SPAN("->")))
		size = 2;
	return take(text, MAX(size, 1));
}

int token_nesting(struct span token)
{
	char c = (char)(token.size == 1 ? token.data[0] : '\0');

	return (c == '<' || c == '(' || c == '[') - (c == '>' || c == ')' || c == ']');
}

/*
 * Only brackets of the list's own kind count, and none inside parentheses. A comparison in a list
 * has parentheses around it, or around its operands:
 *
 *     <(N>1), void>    <(N)<(8), void>    <fn(u8) -> u8>
 */
bool name_take_list(struct span *text)
{
	char open = text->data[0], close = open == '<' ? '>' : ']';
	size_t level = 0, parentheses = 0;

	for (struct span rest = *text; rest.size;) {
		struct span token = name_take_token(&rest);
		char c = (char)(token.size == 1 ? token.data[0] : '\0');

		parentheses += c == '(';
		if (c == ')' && parentheses && !--parentheses)
			while (open == '<' && span_skip(&rest, SPAN("<")))
				;
		else if (!parentheses)
			level += (size_t)((c == open) - (c == close));
		if (!level && !parentheses) {
			*text = rest;
			return true;
		}
	}
	return false;
}

const char *name_opening_parenthesis(struct span text)
{
	size_t open = 0;

	if (span_last(text) != ')')
		return NULL;
	for (size_t i = text.size; i--;) {
		open += text.data[i] == ')';
		if (text.data[i] == '(' && !--open)
			return text.data + i;
	}
	return NULL;
}
