/* Turns the call frame information of .eh_frame and .debug_frame into rules for unwinding. */
#ifndef NATIVE_CALL_FRAMES_H
#define NATIVE_CALL_FRAMES_H

#include "base/arena.h"
#include "native/elf_file.h"
#include "native/unwind.h"

/* All zeros has no rules. */
struct call_frames {
	struct elf_file file;
	const struct architecture *architecture;
	Dwarf *dwarf; /* for .debug_frame */
	Dwarf_CFI *table;
	struct arena expressions;
};

/* Each reads one of the two sections of `frames->file`, which the caller has opened. */
void call_frames_read_eh_frame(struct call_frames *frames);
void call_frames_read_debug_frame(struct call_frames *frames);

/* Returns false if the address has no rule. One that it has lasts until the release. */
bool call_frames_find(struct call_frames *frames, uint64_t address, struct unwind_rule *rule);

/* The rule for code that has not touched the stack since it was called. */
struct unwind_rule rule_at_entry(const struct architecture *architecture);

void call_frames_release(struct call_frames *frames);

#endif
