/*
 * Recognises an input by its first bytes. A probe needs no library and none of its format's reader,
 * so every program can name the converter for any input.
 */
#ifndef READ_PROBE_H
#define READ_PROBE_H

#include "io/input.h"

#define LONE_CR_ADVICE "a lone CR (carriage return) ends a line; convert with tr '\\r' '\\n'"

enum match { MATCH_NO, MATCH_MAYBE, MATCH_SURE };

struct guess {
	enum match match;
	const char *refusal; /* for a relative of the format that no program reads: what to do
	                        instead */
};

#define GUESS(match) ((struct guess){ match, NULL })
#define REFUSE(advice) ((struct guess){ MATCH_SURE, advice })

struct probe {
	/* `head` is the input's first INPUT_HEAD bytes, or all if it is shorter. It is never empty.
	 */
	struct guess (*test)(struct span head);
	const char *advice; /* what to tell a user who gave this format to another program */
};

/* The probe that fits best, or NULL, and its guess. The table of formats defines this. */
const struct probe *probe_identify(struct span head, struct guess *guess);

/* Any byte but the controls that text does not have. */
static inline bool is_text(char c)
{
	return (uint8_t)c >= ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* The lines of `head` without a byte order mark, and without a last one that is cut short. */
struct span probe_whole_lines(struct span head);

/* True if the last word of `line` is a number. */
bool probe_ends_in_weight(struct span line);

/* True for a line that is not indented, has a `;` and ends in a number, as folded stacks do. */
bool probe_is_stack(struct span line);

/*
 * Takes the next of such lines that could be a sign of a tracer. Blank lines, comments and lines
 * that end in a number could be folded text, and are passed over. A line that plainly is ends the
 * search.
 */
bool probe_take_sign(struct span *lines, struct span *line);

/* Returns false if `head` has no line that is plainly folded text, and most of its lines have no
 * weight. */
bool probe_could_be_folded(struct span head);

/* True if `head` starts a JSON object. */
bool probe_is_json_object(struct span head);

/* True if `head` has the JSON key `name`, at any depth. */
bool probe_has_json_key(struct span head, const char *name);

static inline bool probe_has_json_keys(struct span head, const char *one, const char *other)
{
	return probe_has_json_key(head, one) && probe_has_json_key(head, other);
}

#endif
