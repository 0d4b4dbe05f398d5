/* What went wrong, in words for the user. Library calls fill one in and return false. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdarg.h>

#include "base/span.h"

struct error {
	char message[2048];
	bool is_shortage; /* of descriptors or memory, which says nothing about the input */
};

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_vformat(struct error *error, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void error_prepend(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Formats the `...` of the function that it stands in, whose last named parameter is `format`. */
#define ERROR_FORMAT_ARGUMENTS(error, format)                                                      \
	do {                                                                                       \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		error_vformat(error, format, arguments);                                           \
		va_end(arguments);                                                                 \
	} while (0)

/* Both are false, for `return FAIL(error, ...)`. FAIL_IN puts context before the message. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
#define FAIL_IN(error, ...) (error_prepend(error, __VA_ARGS__), false)

/* Fills in the system's words for an errno value. Returns false. */
bool fail_system(struct error *error, int number);

/* The start of some input, short enough to quote. */
struct excerpt {
	char text[72];
};

struct excerpt excerpt_of(struct span input);

/* A string that lasts until the end of the full expression. */
#define EXCERPT(input) (excerpt_of(input).text)

#endif
