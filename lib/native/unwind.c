#include "native/unwind.h"

#include <dwarf.h>

#include "base/word.h"

#define EXPRESSION_DEPTH 16

static ALWAYS_INLINE bool read_stack(struct unwinder *unwinder, uint64_t address, uint64_t *value)
{
	size_t size = unwinder->architecture->word_size;
	uint64_t at = address - unwinder->stack_start;

	if (UNLIKELY(at >= unwinder->stack.size || unwinder->stack.size - at < size)) {
		unwinder->passed_end |= address >= unwinder->stack_start;
		return false;
	}
	*value = size == WORD_SIZE ? word_load(unwinder->stack.data + at)
	                           : half_word_load(unwinder->stack.data + at);
	return true;
}

/* The operations that take two values, as far as call frame information uses them. */
static bool combine(uint8_t code, uint64_t *a, uint64_t b)
{
	switch (code) {
	case DW_OP_plus:
		*a += b;
		return true;
	case DW_OP_minus:
		*a -= b;
		return true;
	case DW_OP_mul:
		*a *= b;
		return true;
	case DW_OP_and:
		*a &= b;
		return true;
	case DW_OP_shl:
		*a = b < 64 ? *a << b : 0;
		return true;
	case DW_OP_ge:
		*a = (int64_t)*a >= (int64_t)b;
		return true;
	default:
		return false;
	}
}

/* The operations that take no value, and give one. */
static bool load(const struct unwinder *unwinder, const struct operation *operation, uint64_t cfa,
                 uint64_t *value)
{
	const struct architecture *architecture = unwinder->architecture;
	uint8_t code = operation->code;

	*value = operation->operand;
	if (code == DW_OP_call_frame_cfa)
		*value = cfa;
	else if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
		*value = (uint64_t)code - DW_OP_lit0;
	else if (code < DW_OP_breg0 || code > DW_OP_breg31)
		return code >= DW_OP_const1u && code <= DW_OP_consts;
	else if (!architecture->link_register && code - DW_OP_breg0 == 2 * architecture->word_size)
		*value += unwinder->pc; /* On x86, its number follows the 8 or 16 general registers.
		                         */
	else if (unwinder_get(unwinder, (uint64_t)code - DW_OP_breg0, value))
		*value += operation->operand;
	else
		return false;
	return true;
}

/* An expression gives the address of the result, unless it ends in DW_OP_stack_value. */
static bool evaluate(struct unwinder *unwinder, const struct operation *operation, uint64_t cfa,
                     uint64_t *result)
{
	uint64_t values[EXPRESSION_DEPTH] = { 0 }, *top = values;

	for (bool ok = true; ok && top < values + EXPRESSION_DEPTH - 1; operation++) {
		if (load(unwinder, operation, cfa, top + 1)) {
			top++;
			continue;
		}
		if (top == values)
			return false;
		switch (operation->code) {
		case 0:
			return read_stack(unwinder, *top, result);
		case DW_OP_stack_value:
			*result = *top;
			return true;
		case DW_OP_deref:
			ok = read_stack(unwinder, *top, top);
			break;
		case DW_OP_plus_uconst:
			*top += operation->operand;
			break;
		case DW_OP_drop:
			top--;
			break;
		default:
			top--;
			ok = top > values && combine(operation->code, top, top[1]);
		}
	}
	return false;
}

static ALWAYS_INLINE bool fetch(struct unwinder *unwinder, const struct unwind_rule *rule,
                                struct place place, uint64_t cfa, uint64_t *value)
{
	if (place.kind == PLACE_AT_CFA)
		return read_stack(unwinder, cfa + (uint64_t)place.offset, value);
	if (place.kind == PLACE_REGISTER && unwinder_get(unwinder, place.number, value)) {
		*value += (uint64_t)place.offset;
		return true;
	}
	return place.kind == PLACE_EXPRESSION &&
	       evaluate(unwinder, rule->operations + place.offset, cfa, value);
}

static enum step return_to(struct unwinder *unwinder, uint64_t address, bool follows_call)
{
	unwinder->pc = address & unwinder->architecture->address_mask;
	unwinder->follows_call = follows_call;
	return unwinder->pc ? STEP_TAKEN : STEP_OUTERMOST;
}

/* The frame pointer leads to a record of the caller's frame pointer and the return address. */
static enum step step_by_frame_pointer(struct unwinder *unwinder)
{
	const struct architecture *architecture = unwinder->architecture;
	uint64_t size = architecture->word_size, record, next, address;
	bool passed_end = unwinder->passed_end;

	/* The stack pointer's last value bounds the record even where it is no longer exact. */
	if (!unwinder_get(unwinder, architecture->frame_pointer, &record) || record % size ||
	    record < unwinder->registers[architecture->stack_pointer] ||
	    !read_stack(unwinder, record, &next) ||
	    !read_stack(unwinder, record + size, &address) || !address) {
		unwinder->passed_end = passed_end; /* The register may have held anything. */
		return STEP_FAILED;
	}
	unwinder->known = 0;
	unwinder_set(unwinder, architecture->stack_pointer, record + 2 * size);
	/* Only a pushed return address is sure to be at the top of its frame. */
	if (architecture->link_register)
		unwinder->known = 0;
	unwinder_set(unwinder, architecture->frame_pointer, next);
	return return_to(unwinder, address, true);
}

/* After a step by the frame pointer on arm64, the CFA follows from where the rule saves that. */
static bool find_cfa_by_record(const struct unwinder *unwinder, const struct unwind_rule *rule,
                               uint64_t *cfa)
{
	if (!unwinder->architecture->link_register || rule->frame_pointer.kind != PLACE_AT_CFA ||
	    !unwinder_get(unwinder, unwinder->architecture->frame_pointer, cfa))
		return false;
	*cfa -= (uint64_t)rule->frame_pointer.offset;
	return true;
}

enum step unwind_step(struct unwinder *unwinder, const struct unwind_rule *rule)
{
	const struct architecture *architecture = unwinder->architecture;
	unsigned frame = architecture->frame_pointer, base = architecture->base_pointer;
	uint64_t cfa, address, frame_value, base_value;
	bool has_frame, has_base;

	if (!rule->is_known)
		return step_by_frame_pointer(unwinder);
	if (rule->return_address.kind == PLACE_UNDEFINED)
		return STEP_OUTERMOST;
	if (!(fetch(unwinder, rule, rule->cfa, 0, &cfa) ||
	      find_cfa_by_record(unwinder, rule, &cfa)) ||
	    !fetch(unwinder, rule, rule->return_address, cfa, &address))
		return STEP_FAILED;
	/* Every function that has made a call has a frame, so the stack pointer must rise. */
	if (cfa < unwinder->registers[architecture->stack_pointer] + unwinder->follows_call)
		return STEP_FAILED;
	/* A register whose saved copy is out of reach has been restored already, in an epilogue. */
	has_frame = fetch(unwinder, rule, rule->frame_pointer, cfa, &frame_value);
	has_base = fetch(unwinder, rule, rule->base_pointer, cfa, &base_value);
	unwinder->known &= UINT32_C(1) << frame | UINT32_C(1) << base;
	if (has_frame)
		unwinder_set(unwinder, frame, frame_value);
	if (has_base)
		unwinder_set(unwinder, base, base_value);
	unwinder_set(unwinder, architecture->stack_pointer, cfa);
	return return_to(unwinder, address, !rule->is_signal_frame);
}
