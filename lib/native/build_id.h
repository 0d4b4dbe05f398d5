/* The hash that a linker gives a file, by which a recording tells it from other builds. */
#ifndef NATIVE_BUILD_ID_H
#define NATIVE_BUILD_ID_H

#include "base/buffer.h"

/* All zeros is no id. */
struct build_id {
	uint8_t size;
	uint8_t bytes[63]; /* padded with zeros */
};

struct build_id build_id_of(struct span bytes);

/* perf keeps the first 20 bytes of an id, and once padded shorter ones, so only those count. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

/* Appends the id as a .build-id directory files it: two hex digits, a slash, and the rest. */
void build_id_add_path(struct buffer *out, const struct build_id *id);

/* The id among ELF notes, such as those of /sys/kernel/notes. */
struct build_id build_id_in_notes(struct span notes);

#endif
