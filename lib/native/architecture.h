/* The little that unwinding and naming must know of each kind of processor. */
#ifndef NATIVE_ARCHITECTURE_H
#define NATIVE_ARCHITECTURE_H

#include "base/span.h"

/* Registers have their numbers from DWARF, and those that matter are below this. */
#define REGISTER_COUNT 32

struct architecture {
	uint16_t machine; /* as in an ELF header */
	uint8_t word_size;
	uint8_t stack_pointer, frame_pointer;
	uint8_t base_pointer;  /* the other saved register that a frame may be found by */
	uint8_t link_register; /* where a call leaves the return address; 0 if it is pushed */
	uint64_t address_mask; /* takes the signature off a return address */

	/*
	 * May be NULL. If `code`, which is at `address`, starts a stub of the procedure linkage
	 * table, sets the slot that it jumps through and returns a size to skip. Otherwise returns
	 * 0.
	 */
	size_t (*read_stub)(struct span code, uint64_t address, uint64_t *slot);
	size_t stub_alignment;
};

extern const struct architecture x86_64_architecture, x86_architecture, arm64_architecture;

/* NULL if the machine is none of those. */
const struct architecture *architecture_of(uint16_t machine);

/* The little-endian number in four bytes. */
static inline uint32_t half_word_load(const char *bytes)
{
	const uint8_t *at = (const uint8_t *)bytes;

	return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

#endif
