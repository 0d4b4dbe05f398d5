#include "base/error.h"

#include <stdio.h>

void error_vformat(struct error *error, const char *format, va_list arguments)
{
	(void)vsnprintf(error->message, sizeof error->message, format, arguments);
}

void error_format(struct error *error, const char *format, ...)
{
	ERROR_FORMAT_ARGUMENTS(error, format);
}

void error_prepend(struct error *error, const char *format, ...)
{
	struct error context, cause = *error;

	ERROR_FORMAT_ARGUMENTS(&context, format);
	error_format(error, "%s: %s", context.message, cause.message);
}

struct excerpt excerpt_of(struct span input)
{
	struct excerpt excerpt = { "" };
	size_t size = MIN(input.size, sizeof excerpt.text - sizeof "...");

	/* Cut between UTF-8 characters. */
	for (int i = 0; i < 3 && size < input.size && (input.data[size] & 0xc0) == 0x80; i++)
		size--;
	for (size_t i = 0; i < size; i++)
		excerpt.text[i] = (char)(input.data[i] ? input.data[i] : '?');
	if (size < input.size)
		memcpy(excerpt.text + size, "...", sizeof "...");
	return excerpt;
}
