#include "native/architecture.h"

#include <elf.h>

/* [endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip) */
static size_t read_x86_64_stub(struct span code, uint64_t address, uint64_t *slot)
{
	struct span rest = code;
	size_t size;

	span_skip(&rest, SPAN("\xf3\x0f\x1e\xfa"));
	if (span_skip(&rest, SPAN("\x41\xbb")))
		rest = span_after(rest, 4);
	span_skip(&rest, SPAN("\xf2"));
	if (!span_skip(&rest, SPAN("\xff\x25")) || rest.size < 4)
		return 0;
	size = code.size - rest.size + 4;
	*slot = address + size + (uint64_t)(int32_t)half_word_load(rest.data);
	return size > 8 ? 16 : 8;
}

/* [bti c] adrp x16, page; ldr x17, [x16, offset] */
static size_t read_arm64_stub(struct span code, uint64_t address, uint64_t *slot)
{
	size_t skipped = span_skip(&code, SPAN("\x5f\x24\x03\xd5")) ? 4 : 0;
	uint32_t adrp, ldr;
	uint64_t pages;

	if (code.size < 8)
		return 0;
	adrp = half_word_load(code.data);
	ldr = half_word_load(code.data + 4);
	if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
		return 0;
	pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
	pages -= (pages & 0x100000) << 1;
	*slot = (((address + skipped) >> 12) + pages) * 4096 + (uint64_t)(ldr >> 10 & 0xfff) * 8;
	return skipped + 8;
}

const struct architecture x86_64_architecture = {
	.machine = EM_X86_64,
	.word_size = 8,
	.stack_pointer = 7,
	.frame_pointer = 6,
	.base_pointer = 3,
	.address_mask = UINT64_MAX,
	.read_stub = read_x86_64_stub,
	.stub_alignment = 8,
};

const struct architecture x86_architecture = {
	.machine = EM_386,
	.word_size = 4,
	.stack_pointer = 4,
	.frame_pointer = 5,
	.base_pointer = 3,
	.address_mask = UINT32_MAX,
};

const struct architecture arm64_architecture = {
	.machine = EM_AARCH64,
	.word_size = 8,
	.stack_pointer = 31,
	.frame_pointer = 29,
	.base_pointer = 19,
	.link_register = 30,
	.address_mask = (UINT64_C(1) << 48) - 1,
	.read_stub = read_arm64_stub,
	.stub_alignment = 4,
};

const struct architecture *architecture_of(uint16_t machine)
{
	static const struct architecture *const all[] = { &x86_64_architecture, &x86_architecture,
		                                          &arm64_architecture };

	for (size_t i = 0; i < LENGTH(all); i++)
		if (all[i]->machine == machine)
			return all[i];
	return NULL;
}
