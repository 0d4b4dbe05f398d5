#include "profile/templates.h"

static bool is_in_identifier(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || (uint8_t)c >= 0x80;
}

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

/* Takes a word, a whole operator's name, `::`, `->` or any other byte. */
static struct span take_token(struct span *text)
{
	size_t size = span_leading(*text, is_in_identifier);

	if (span_equal(span_head(*text, size), SPAN("operator")))
		size += operator_size(span_after(*text, size));
	else if (span_starts(*text, SPAN("::")) || span_starts(*text, SPAN("->")))
		size = 2;
	return take(text, MAX(size, 1));
}

/*
 * Takes the list at the start of `text`; false if it is not closed. A comparison in a list has
 * parentheses around it, or around its operands:
 *
 *     <(N>1), void>    <(N)<(8), void>    <fn(u8) -> u8>
 */
static bool take_list(struct span *text)
{
	size_t angles = 0, parentheses = 0;

	for (struct span rest = *text; rest.size;) {
		struct span token = take_token(&rest);
		char c = (char)(token.size == 1 ? token.data[0] : '\0');

		parentheses += c == '(';
		if (c == ')' && parentheses && !--parentheses)
			while (span_skip(&rest, SPAN("<")))
				;
		if (parentheses)
			continue;
		angles += c == '<';
		if (c == '>' && !--angles) {
			*text = rest;
			return true;
		}
	}
	return false;
}

/*
 * After `::`, Rust has a list in the first of these. The others are parts of the name.
 *
 *     drop_in_place::<u8>    slice::<impl [T]>::iter    main::<lambda()>    Cart::<init>
 */
static bool is_part_of_path(struct span text)
{
	static const char *const words[] = {
		"impl",   "unnamed", "anonymous", "init",     "clinit",
		"module", "genexpr", "listcomp",  "dictcomp", "setcomp"
	};
	struct span word;

	span_skip(&text, SPAN("<"));
	word = take_token(&text);
	if (span_starts(text, SPAN("::")))
		return false;
	for (size_t i = 0; i < LENGTH(words); i++)
		if (span_equal(word, span_of(words[i])))
			return true;
	return span_starts(word, SPAN("lambda"));
}

static bool is_operator(struct span token)
{
	return span_starts(token, SPAN("operator")) && !is_in_identifier(span_last(token));
}

/*
 * A list is attached to a name, which `<main>`, `Cart.<init>` and `<T as Drop>::drop` are not.
 * Moves `*text` to the `<` if a list follows `token`.
 *
 *     vector<int>    name[abi:cxx11]<int>    operator<< <char>    size_of::<u8>
 */
static bool reach_list(struct span token, struct span *text)
{
	struct span rest = *text;
	bool is_name = is_in_identifier(span_last(token)) || span_last(token) == ']';

	if (is_operator(token))
		span_skip(&rest, SPAN(" "));
	/* Older demanglers leave the `_` that rustc puts before `<T as Drop>`. */
	else if (!is_name || span_equal(token, SPAN("_")))
		return false;
	if (span_skip(&rest, SPAN("::")) && is_part_of_path(rest))
		return false;
	if (!span_starts(rest, SPAN("<")))
		return false;
	*text = rest;
	return true;
}

void name_add_without_templates(struct buffer *out, struct span name)
{
	while (name.size) {
		struct span token = take_token(&name), rest = name;

		buffer_add(out, token);
		if (!reach_list(token, &rest))
			continue;
		if (!take_list(&rest))
			break;
		name = rest;
	}
	buffer_add(out, name);
}
