/* What the tests that print random records as a tracer would have in common. */
#ifndef T_TRACERS_H
#define T_TRACERS_H

#include "check.h"

enum key { KEY_STACK, KEY_STRING, KEY_INT32, KEY_INT64 };

struct aggregation {
	enum key keys[5];
	size_t count;
	int indent;
	bool is_histogram;
};

/* The folded line that a record should give. */
struct expected {
	struct buffer *keys, *stacks, *lines;
};

extern const char *const functions[6], *const commands[6];

struct aggregation random_aggregation(void);
struct expected new_expected(void);

/* Frames are printed leaf first, and a later stack is the outer one. */
void expect_frame(struct expected expected, const char *module, const char *function);
void expect_record(struct expected expected, size_t value);

/* Saves the text as an editor might, then reads it in chunks of any size. */
void check_reading(struct buffer *text, struct expected expected, struct read_plan plan);

#endif
