/* The kernel's symbols, as /proc/kallsyms lists them. */
#ifndef NATIVE_KALLSYMS_H
#define NATIVE_KALLSYMS_H

#include "base/buffer.h"
#include "base/interner.h"
#include "native/symbols.h"

/* All zeros has no symbols. */
struct kallsyms {
	struct buffer text;
	struct interner modules;          /* their names; the kernel's own is empty */
	ARRAY(struct symbols) symbols;    /* for each of those */
	uint64_t text_start, stext_start; /* the addresses of _text and _stext, or 0 */
	bool is_hidden;                   /* it lists names, but no addresses */
};

/* Reads `kallsyms->text`, which the caller has filled. */
void kallsyms_parse(struct kallsyms *kallsyms);

/* The sorted symbols of a module, or of the kernel itself. NULL if there are none. */
const struct symbols *kallsyms_of(const struct kallsyms *kallsyms, struct span module);

void kallsyms_release(struct kallsyms *kallsyms);

#endif
