#include "../support/fuzz.h"
#include "base/word.h"
#include "native/binary.h"

#define LAST_OFFSET 0x480
#define STACK_START 0x7000

/* Whatever the rules and the stack hold, each step must lead up the stack. */
static void unwind_from(struct binary *binary, const struct architecture *architecture,
                        uint64_t offset, struct span stack)
{
	struct unwinder unwinder = { .architecture = architecture,
		                     .pc = offset,
		                     .stack = stack,
		                     .stack_start = STACK_START };

	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		unwinder_set(&unwinder, i, STACK_START + (i * offset * WORD_SIZE) % 256);
	unwinder_set(&unwinder, architecture->stack_pointer, STACK_START);
	for (int depth = 0; depth < 8; depth++) {
		struct unwind_rule rule = binary_unwind_rule(binary, unwinder.pc % LAST_OFFSET);
		uint64_t before = unwinder.registers[architecture->stack_pointer];

		if (unwind_step(&unwinder, &rule) != STEP_TAKEN)
			return;
		require(unwinder.registers[architecture->stack_pointer] >= before);
	}
}

/* The input is a binary, whose start also serves as a stack. */
void fuzz(struct span input)
{
	const struct architecture *architecture;
	struct source_frames frames = { 0 };
	struct binary *binary;
	struct elf_file file;
	struct error error;

	require(libdw_load(&error));
	if (!elf_file_open_image(&file, input))
		return;
	architecture = architecture_of(file.header.e_machine);
	binary = binary_new(&file, "/fuzzed", "t/data/native", (struct detail){ true, true });
	for (uint64_t offset = 0x100 + input.size % 8; offset < LAST_OFFSET; offset += 8) {
		frames.count = 0;
		binary_name(binary, offset, &frames);
		require(frames.count != 0);
		if (architecture)
			unwind_from(binary, architecture, offset, span_head(input, 512));
	}
	ARRAY_RELEASE(frames);
	binary_free(binary);
}
