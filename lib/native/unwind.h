/* Steps from a frame to its caller's, in a copy of a thread's registers and the top of its stack.
 */
#ifndef NATIVE_UNWIND_H
#define NATIVE_UNWIND_H

#include "native/architecture.h"

/* One operation of a DWARF expression. A list of them ends with a code of 0. */
struct operation {
	uint8_t code;
	uint64_t operand;
};

/* Where a value of the caller is. The CFA is the caller's stack pointer at the call. */
struct place {
	enum {
		PLACE_UNCHANGED,
		PLACE_UNDEFINED,
		PLACE_AT_CFA,     /* in memory, at CFA + offset */
		PLACE_REGISTER,   /* it is register + offset */
		PLACE_EXPRESSION, /* the expression that starts at operations[offset] says */
	} kind : 8;
	uint8_t number; /* of the register */
	int32_t offset;
};

/* How to leave the code at one address. All zeros says that nothing is known. */
struct unwind_rule {
	bool is_known;
	bool is_signal_frame; /* the caller was interrupted, so its address follows no call */
	struct place cfa, return_address, frame_pointer, base_pointer;
	const struct operation *operations;
};

#define OUTERMOST_RULE                                                                             \
	((struct unwind_rule){ .is_known = true, .return_address.kind = PLACE_UNDEFINED })

struct unwinder {
	const struct architecture *architecture;
	uint64_t registers[REGISTER_COUNT];
	uint32_t known; /* a bit for each of them */
	uint64_t pc;
	bool follows_call; /* `pc` is a return address */

	struct span stack;
	uint64_t stack_start; /* the address of its first byte */
	bool passed_end;      /* something was looked for above the copy */
};

enum step { STEP_TAKEN, STEP_OUTERMOST, STEP_FAILED };

/* Moves to the caller, by the frame pointer if the rule is not known. */
enum step unwind_step(struct unwinder *unwinder, const struct unwind_rule *rule);

static inline void unwinder_set(struct unwinder *unwinder, unsigned number, uint64_t value)
{
	unwinder->registers[number] = value;
	unwinder->known |= UINT32_C(1) << number;
}

static inline bool unwinder_get(const struct unwinder *unwinder, uint64_t number, uint64_t *value)
{
	if (number >= REGISTER_COUNT || !(unwinder->known >> number & 1))
		return false;
	*value = unwinder->registers[number];
	return true;
}

#endif
