#include "formats/perf/data/stack.h"

enum { X86_IP = 8, ARM64_LINK = 30, ARM64_PC = 32, NO_REGISTER = REGISTER_COUNT };

/* The registers that perf records for unwinding. */
#define X86_64_REGISTERS UINT64_C(0xff0fff)
#define ARM64_REGISTERS UINT64_C(0x1ffffffff)
#define ARM64_VECTOR_LENGTH (UINT64_C(1) << 46)

struct walk {
	struct locations *locations;
	const struct placed_sample *sample;
	enum processor processor;
	struct frames *stack;
};

/* An unfinished recording does not say, but the registers that perf asks for differ. */
enum processor recorded_processor(const struct metadata *metadata)
{
	struct span arch = buffer_span(&metadata->arch);
	uint64_t registers = 0;

	if (span_equal(arch, SPAN("aarch64")) || span_equal(arch, SPAN("arm64")))
		return PROCESSOR_ARM64;
	if (span_starts(arch, SPAN("x86")) || span_ends(arch, SPAN("86")))
		return PROCESSOR_X86;
	for (size_t i = 0; !arch.size && i < metadata->attrs.count; i++)
		registers |= metadata->attrs.items[i]->user_registers;
	if ((uint32_t)registers == X86_64_REGISTERS)
		return PROCESSOR_X86;
	registers &= ~ARM64_VECTOR_LENGTH;
	return registers == ARM64_REGISTERS || registers == UINT64_C(1) << ARM64_LINK
	               ? PROCESSOR_ARM64
	               : PROCESSOR_OTHER;
}

static const struct architecture *architecture_for(const struct perf_sample *sample,
                                                   enum processor processor)
{
	if (processor == PROCESSOR_X86)
		return sample->abi == ABI_64 ? &x86_64_architecture : &x86_architecture;
	return processor == PROCESSOR_ARM64 && sample->abi == ABI_64 ? &arm64_architecture : NULL;
}

/* perf numbers x86's registers ax, bx, cx, dx, si, di, bp, sp, ip, seven others, then r8 to r15. */
static unsigned dwarf_number(const struct architecture *architecture, unsigned number)
{
	static const uint8_t x86_64[] = { 0, 3, 2, 1, 4, 5, 6, 7 },
			     x86[] = { 0, 3, 1, 2, 6, 7, 5, 4 };

	if (architecture == &arm64_architecture)
		return MIN(number, NO_REGISTER);
	if (number < X86_IP)
		return architecture == &x86_architecture ? x86[number] : x86_64[number];
	return number >= 16 && number < 24 && architecture != &x86_architecture ? number - 8
	                                                                        : NO_REGISTER;
}

/* The registers are packed in the order of their bits. Returns false if there is no pc. */
static bool load_registers(struct unwinder *unwinder, const struct perf_sample *sample)
{
	const struct architecture *architecture = unwinder->architecture;
	unsigned pc = architecture == &arm64_architecture ? ARM64_PC : X86_IP;
	uint64_t bits = sample->attr->user_registers;

	for (const char *at = sample->registers.data; bits; bits &= bits - 1, at += WORD_SIZE) {
		unsigned number = (unsigned)__builtin_ctzll(bits);
		uint64_t value =
			architecture->word_size == WORD_SIZE ? word_load(at) : half_word_load(at);

		if (number == pc)
			unwinder->pc = value;
		else if ((number = dwarf_number(architecture, number)) != NO_REGISTER)
			unwinder_set(unwinder, number, value);
	}
	return sample->attr->user_registers >> pc & 1;
}

/* A return address may be past the end of the function or line that made the call. */
static ALWAYS_INLINE uint32_t locate(const struct walk *walk, const struct address_space *memory,
                                     uint64_t address, bool follows_call)
{
	return locations_at(walk->locations, memory, address - (follows_call && address));
}

/* Intel's precise samples have the address of one instruction, but the stack pointer after it. */
static void undo_call(struct unwinder *unwinder)
{
	const uint64_t longest_call = 7;

	if (unwinder->architecture == &x86_64_architecture && unwinder->stack.size >= WORD_SIZE &&
	    word_load(unwinder->stack.data) - unwinder->pc - 1 < longest_call)
		unwinder->registers[x86_64_architecture.stack_pointer] += WORD_SIZE;
}

static enum stack_end unwind(const struct walk *walk)
{
	const struct perf_sample *sample = &walk->sample->fields;
	struct unwinder unwinder = { .architecture = architecture_for(sample, walk->processor),
		                     .stack = sample->stack };
	size_t room = sample->stack.size / sizeof(uint32_t) + 2; /* more frames would be a loop */
	enum step step = STEP_TAKEN;
	uint32_t location;

	if (!unwinder.architecture || !load_registers(&unwinder, sample)) {
		if (sample->mode == MODE_USER)
			ARRAY_PUSH(*walk->stack,
			           locate(walk, &walk->sample->user, sample->ip, false));
		return STACK_WITHOUT_RULE;
	}
	if (!unwinder_get(&unwinder, unwinder.architecture->stack_pointer, &unwinder.stack_start))
		unwinder.stack.size = 0;
	if (sample->is_precise && sample->mode == MODE_USER)
		undo_call(&unwinder);
	ARRAY_RESERVE(*walk->stack, room);
	location = locate(walk, &walk->sample->user, unwinder.pc, false);
	do {
		walk->stack->items[walk->stack->count++] = location;
		step = unwind_step(&unwinder, locations_rule(walk->locations, location));
	} while (step == STEP_TAKEN && --room &&
	         (location = locate(walk, &walk->sample->user, unwinder.pc,
	                            unwinder.follows_call)) != NOWHERE);
	if (step == STEP_OUTERMOST)
		return STACK_WHOLE;
	return unwinder.passed_end && sample->fills_dump ? STACK_BEYOND_DUMP : STACK_WITHOUT_RULE;
}

/* On arm64 a leaf may have no frame record, and then only the link register knows its caller. */
static void add_link_register(const struct walk *walk)
{
	const struct perf_sample *sample = &walk->sample->fields;
	struct unwinder unwinder = { .architecture = &arm64_architecture };
	const struct unwind_rule *rule;
	uint64_t link;

	if (sample->abi != ABI_64)
		return;
	load_registers(&unwinder, sample);
	rule = locations_rule(walk->locations, ARRAY_LAST(*walk->stack));
	if (rule->is_known && rule->return_address.kind == PLACE_REGISTER &&
	    unwinder_get(&unwinder, rule->return_address.number, &link) && link)
		ARRAY_PUSH(*walk->stack, locate(walk, &walk->sample->user,
		                                link & arm64_architecture.address_mask, true));
}

static void add_addresses(const struct walk *walk, const struct address_space *memory,
                          struct span addresses)
{
	bool is_signed = walk->processor == PROCESSOR_ARM64 && memory == &walk->sample->user;
	uint64_t mask = is_signed ? arm64_architecture.address_mask : UINT64_MAX;
	struct frames *stack = walk->stack;

	ARRAY_RESERVE(*stack, addresses.size / WORD_SIZE + 1);
	for (size_t at = 0; at < addresses.size; at += WORD_SIZE) {
		stack->items[stack->count++] =
			locate(walk, memory, word_load(addresses.data + at) & mask, at != 0);
		if (is_signed && !at)
			add_link_register(walk);
	}
}

/* The source of each branch is a call that has not returned. */
static void add_branches(const struct walk *walk, struct span user_chain)
{
	struct span branches = walk->sample->fields.branches;
	const char *leaf = user_chain.size ? user_chain.data : branches.data + WORD_SIZE;

	ARRAY_PUSH(*walk->stack, locate(walk, &walk->sample->user, word_load(leaf), false));
	for (size_t at = 0; at < branches.size; at += BRANCH_SIZE)
		ARRAY_PUSH(*walk->stack,
		           locate(walk, &walk->sample->user, word_load(branches.data + at), false));
}

static enum stack_end add_user_chain(const struct walk *walk, struct span chain)
{
	size_t first = walk->stack->count;

	if (!chain.size)
		return STACK_NO_USER_PART;
	add_addresses(walk, &walk->sample->user, chain);
	for (size_t i = first + 1; i < walk->stack->count; i++)
		if (walk->stack->items[i] != NOWHERE)
			return STACK_CHAIN;
	return STACK_NO_CALLERS;
}

/* Takes the addresses up to the next context, and then that. */
static struct span take_context(struct span *chain, uint64_t *next)
{
	struct span addresses = { chain->data, 0 };

	while (addresses.size < chain->size &&
	       (*next = word_load(chain->data + addresses.size)) < FIRST_CONTEXT)
		addresses.size += WORD_SIZE;
	*chain = span_after(*chain, addresses.size + WORD_SIZE);
	return addresses;
}

/* The addresses of a guest or a hypervisor mean nothing here. */
static const struct address_space *memory_of(const struct placed_sample *sample, uint64_t context)
{
	static const struct address_space unknown;

	return context == CONTEXT_USER     ? &sample->user
	       : context == CONTEXT_KERNEL ? &sample->kernel
	                                   : &unknown;
}

enum stack_end stack_locate(struct locations *locations, const struct placed_sample *sample,
                            enum processor processor, struct frames *stack)
{
	const struct perf_sample *fields = &sample->fields;
	const struct walk walk = { locations, sample, processor, stack };
	uint64_t own = fields->mode == MODE_KERNEL ? CONTEXT_KERNEL
	               : fields->mode == MODE_USER ? CONTEXT_USER
	                                           : 0;
	struct span user_chain = sample->deferred_chain, chain = fields->chain;
	size_t first = stack->count;

	for (uint64_t context = own, next = 0; chain.size; context = next) {
		struct span addresses = take_context(&chain, &next);

		if (context != CONTEXT_USER)
			add_addresses(&walk, memory_of(sample, context), addresses);
		else if (addresses.size)
			user_chain = addresses;
	}
	if (stack->count == first && !user_chain.size && fields->attr->sample_type & SAMPLE_IP &&
	    !(own == CONTEXT_USER &&
	      (sample_needs_unwinding(fields) || sample_has_call_branches(fields))))
		ARRAY_PUSH(*stack, locate(&walk, memory_of(sample, own), fields->ip, false));
	if (sample_needs_unwinding(fields))
		return unwind(&walk);
	if (sample_has_call_branches(fields) && (user_chain.size || own == CONTEXT_USER)) {
		add_branches(&walk, user_chain);
		return STACK_CHAIN;
	}
	return fields->attr->sample_type & SAMPLE_CALLCHAIN ? add_user_chain(&walk, user_chain)
	                                                    : STACK_NOT_RECORDED;
}
