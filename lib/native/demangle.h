/* The names of functions as people read them. */
#ifndef NATIVE_DEMANGLE_H
#define NATIVE_DEMANGLE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/id_map.h"

/* Appends a symbol without its version, and if it is C++ or Rust, without parameters or hash. */
void demangle(struct buffer *out, const char *symbol);

/* Remembers the results by the addresses of the symbols. All zeros is an empty one. */
struct demangler {
	struct id_map indexes;
	struct spans names;
	struct arena arena;
	struct buffer room;
};

/* The result lasts until the demangler is released. */
struct span demangler_name(struct demangler *demangler, const char *symbol);

void demangler_release(struct demangler *demangler);

#endif
