#include "base/error.h"

#include <errno.h>
#include <stdio.h>

void error_vformat(struct error *error, const char *format, va_list arguments)
{
	(void)vsnprintf(error->message, sizeof error->message, format, arguments);
	error->is_shortage = false;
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
	error->is_shortage = cause.is_shortage;
}

bool fail_system(struct error *error, int number)
{
	bool lacks_descriptors = number == EMFILE || number == ENFILE;

	error_format(error, "%s%s", strerror(number),
	             lacks_descriptors ? "; raise ulimit -n, or use fewer threads" : "");
	error->is_shortage = lacks_descriptors || number == ENOMEM;
	return false;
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
