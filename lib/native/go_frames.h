/*
 * Go's runtime starts and switches stacks in a few functions whose call frame information does not
 * say so. Unwinding by it would find false callers above them.
 */
#ifndef NATIVE_GO_FRAMES_H
#define NATIVE_GO_FRAMES_H

#include "native/elf_symbols.h"
#include "native/unwind.h"

/* Fills an empty table with those functions, if the file has them. */
void go_frames_read(const struct elf_file *file, struct symbols *functions);

/* Sets the rule for an address in one of them. Returns false for any other. */
bool go_frames_find(const struct symbols *functions, uint64_t address, struct unwind_rule *rule);

#endif
