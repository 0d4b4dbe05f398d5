/* The kernel's symbols, as /proc/kallsyms lists them. */
#ifndef NATIVE_KALLSYMS_H
#define NATIVE_KALLSYMS_H

#include "base/error.h"
#include "base/interner.h"
#include "native/symbols.h"

/* All zeros has no symbols. */
struct kallsyms {
	struct arena names;
	struct interner modules;          /* their names; the kernel's own is empty */
	ARRAY(struct symbols) symbols;    /* for each of those */
	uint64_t text_start, stext_start; /* the addresses of _text and _stext, or 0 */
	bool is_hidden;                   /* it lists names, but no addresses */
};

/* Reads a file, which may be a pipe. */
MUST_CHECK bool kallsyms_read(struct kallsyms *kallsyms, const char *path, struct error *error);

/* The sorted symbols of a module, or of the kernel itself. NULL if there are none. */
const struct symbols *kallsyms_of(const struct kallsyms *kallsyms, struct span module);

void kallsyms_release(struct kallsyms *kallsyms);

#endif
