/* One line of folded text: how it is read, tidied and written. */
#ifndef FORMATS_FOLDED_LINE_H
#define FORMATS_FOLDED_LINE_H

#include "profile/unit.h"

struct folded_line {
	struct span stack; /* trimmed, though its frames may not be; of a unit line, TYPE/UNIT */
	weight value;      /* of a unit line, how many columns there are */
};

enum folded_line_kind { FOLDED_STACK, FOLDED_UNIT, FOLDED_NOTHING, FOLDED_BAD };

/* Reads one line. The weight may be too large to fit; a lone CR in the stack is not looked for. */
enum folded_line_kind folded_parse_line(struct span text, struct folded_line *line,
                                        struct error *error);

/* Takes a last field that is a number, and the blanks before it, off `text`. */
bool folded_take_number(struct span *text, weight *value);

/* True if a line's stack ends in a number too, as in folded-diff's output. */
bool folded_has_two_columns(struct span stack);

/* The name of a frame that was read as `frame`. */
static inline struct span folded_tidy_frame(struct span frame)
{
	return span_trim(frame);
}

/* Appends a unit line if text needs one that starts with `first_stack`, which is empty for none. */
void folded_add_unit_line(struct buffer *out, const struct unit *unit, bool is_diff,
                          struct span first_stack);

/* Ends a line whose stack has been appended. `before` is NULL unless there are two columns. */
static inline void folded_end_line(struct buffer *out, const weight *before, weight value)
{
	buffer_add_char(out, ' ');
	if (before) {
		buffer_add_weight(out, *before);
		buffer_add_char(out, ' ');
	}
	buffer_add_weight(out, value);
	buffer_add_char(out, '\n');
}

#endif
