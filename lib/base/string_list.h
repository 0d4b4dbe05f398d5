/* A list of borrowed C strings, such as the values of a repeated option. */
#ifndef BASE_STRING_LIST_H
#define BASE_STRING_LIST_H

#include "base/memory.h"

struct string_list {
	const char **items;
	size_t count, capacity;
};

#endif
