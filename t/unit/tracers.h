/* What the tests that print random records as a tracer would have in common. */
#ifndef T_TRACERS_H
#define T_TRACERS_H

#include "check.h"

/* The folded line that a record should give. */
struct expected {
	struct buffer *keys, *stacks, *lines;
};

extern const char *const functions[6], *const commands[6];

struct expected new_expected(void);

/* Frames are printed leaf first, and a later stack is the outer one. */
void expect_frame(struct expected expected, const char *module, const char *function);
void expect_record(struct expected expected, size_t value);

/* Saves the text as an editor might, then reads it in chunks of any size. */
void check_reading(struct buffer *text, struct expected expected, struct read_plan plan);

#endif
