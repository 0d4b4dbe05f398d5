#include "profile/templates.h"

#include "profile/brackets.h"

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
	word = name_take_token(&text);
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
		struct span token = name_take_token(&name), rest = name;

		buffer_add(out, token);
		if (!reach_list(token, &rest))
			continue;
		if (!name_take_list(&rest))
			break;
		name = rest;
	}
	buffer_add(out, name);
}
