/* The folded format: `frame;frame;frame WEIGHT`, root first, one stack a line. */
#ifndef FORMATS_FOLDED_FOLDED_H
#define FORMATS_FOLDED_FOLDED_H

#include "formats/folded/line.h"
#include "formats/table.h"
#include "io/output.h"

/* What to make of input with no unit line in which every line ends in two numbers. */
enum unmarked { UNMARKED_GETS_NOTE, UNMARKED_IS_PLAIN, UNMARKED_IS_DIFF };

/* The options of folded_format. */
struct folded_options {
	bool takes_diffs;    /* as the plan must too */
	bool refuses_sorted; /* for a flame chart, which sorted text cannot be */
	enum unmarked unmarked;
};

/* For a reader that takes a file's stacks one by one: the unit that its first chunk states. */
const struct unit *folded_first_unit(const struct parser *parser);

/*
 * Likewise: reads a line of the parser's chunk, and returns true if it is a stack. Anything else
 * has been dealt with, which may have set `parser->failed`.
 */
bool folded_take_stack(struct parser *parser, struct span text, struct folded_line *line);

/* Writes a sorted profile, in two columns if it compares. */
void folded_write(const struct profile *profile, struct output *output);

#endif
