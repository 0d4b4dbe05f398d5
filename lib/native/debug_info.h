/*
 * What DWARF says of an address: the calls that were inlined there, and the lines. Units and their
 * functions are indexed when they are first needed.
 */
#ifndef NATIVE_DEBUG_INFO_H
#define NATIVE_DEBUG_INFO_H

#include "native/demangle.h"
#include "native/elf_file.h"
#include "profile/frame.h"

/* Frames at one address, outermost first. Their text belongs to whoever named them. */
struct source_frames {
	struct frame *items;
	size_t count, capacity;
};

/* What to find out besides the symbol. */
struct detail {
	bool inlines, lines;
};

/* Returns NULL if `file` has no DWARF. It and the demangler are borrowed. `root` is as in locate.h.
 */
struct debug_info *debug_info_new(struct elf_file *file, const char *root, struct detail detail,
                                  struct demangler *demangler);

/* `frames` ends with the function at `address`. Gives it its line, and adds what it has inlined. */
void debug_info_describe(struct debug_info *info, uint64_t address, struct source_frames *frames);

/* Accepts NULL. */
void debug_info_free(struct debug_info *info);

#endif
