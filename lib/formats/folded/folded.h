/* The folded format: `frame;frame;frame WEIGHT`, root first, one stack a line. */
#ifndef FORMATS_FOLDED_FOLDED_H
#define FORMATS_FOLDED_FOLDED_H

#include "io/output.h"
#include "read/parser.h"

#define DIFF_WARNING                                                                               \
	"every line ends in two numbers, like folded-diff output; only the last is taken as the weight"

struct folded_options {
	bool label_files;            /* each input goes under a root frame of its path */
	atomic_bool *has_one_column; /* for folded_read_columns() alone */
};

/* Its options are a `struct folded_options`, or NULL. */
extern const struct text_format folded_format;

/* As read_text(), but if every line is `stack before after`, the profile compares the two. */
MUST_CHECK bool folded_read_columns(const struct job *job, struct profile *profile,
                                    struct error *error);

struct folded_line {
	struct span stack; /* trimmed, though its frames may not be */
	weight value;
};

enum folded_line_kind { FOLDED_STACK, FOLDED_NOTHING, FOLDED_BAD };

/* Reads one line. The weight may be too large to fit; a lone CR in the stack is not looked for. */
enum folded_line_kind folded_parse_line(struct span text, struct folded_line *line,
                                        struct error *error);

/* Fails if the line's weight is outside the range of int64. */
MUST_CHECK bool folded_check_weight(const struct folded_line *line, struct error *error);

/* True if a line's stack ends in a number too, as in folded-diff's output. */
bool folded_has_two_columns(struct span stack, weight *before);

/* Writes a sorted profile, in two columns if it compares. */
void folded_write(const struct profile *profile, struct output *output);

#endif
