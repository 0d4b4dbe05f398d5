/* The brackets of C++ and Rust names, told from the operators that look like them. */
#ifndef PROFILE_BRACKETS_H
#define PROFILE_BRACKETS_H

#include "base/span.h"

static inline bool is_in_identifier(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || (uint8_t)c >= 0x80;
}

/* Takes a word, a whole operator such as `operator<<`, a `::`, a `->` or any other byte. */
struct span name_take_token(struct span *text);

/* 1 if the token is one of <([ and -1 if it is one of >)], else 0. */
int token_nesting(struct span token);

/* Takes the list that the first token opens. Returns false, and takes nothing, if it never ends. */
bool name_take_list(struct span *text);

/* Where the `(` is that balances the `)` at the end of `text`, or NULL. */
const char *name_opening_parenthesis(struct span text);

#endif
