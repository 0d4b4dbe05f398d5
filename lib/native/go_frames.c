#include "native/go_frames.h"

enum role { ORDINARY, STARTS_STACK, SWITCHES_STACK };

static enum role role_of(const char *symbol)
{
	static const struct {
		const char *name;
		enum role role;
	} functions[] = {
		{ "goexit", STARTS_STACK },       { "rt0_go", STARTS_STACK },
		{ "mstart", STARTS_STACK },       { "systemstack", SWITCHES_STACK },
		{ "morestack", SWITCHES_STACK },  { "mcall", SWITCHES_STACK },
		{ "asmcgocall", SWITCHES_STACK },
	};
	struct span name = span_of(symbol);

	if (!span_skip(&name, SPAN("runtime.")))
		return ORDINARY;
	span_chop(&name, SPAN(".abi0"));
	for (size_t i = 0; i < LENGTH(functions); i++)
		if (span_equal(name, span_of(functions[i].name)))
			return functions[i].role;
	return ORDINARY;
}

void go_frames_read(const struct elf_file *file, struct symbols *functions)
{
	struct symbols all = { 0 };
	struct section section;

	if (elf_file_find_section(file, ".go.buildinfo", &section))
		elf_add_symbols(file, SHT_SYMTAB, &all);
	for (size_t i = 0; i < all.count; i++)
		if (role_of(all.items[i].name) != ORDINARY)
			ARRAY_PUSH(*functions, all.items[i]);
	symbols_sort(functions);
	ARRAY_RELEASE(all);
}

/* A rule that has no place for the CFA fails, since the callers are on a stack that was not copied.
 */
bool go_frames_find(const struct symbols *functions, uint64_t address, struct unwind_rule *rule)
{
	const struct symbol *function = symbols_find(functions, address);

	if (function)
		*rule = role_of(function->name) == STARTS_STACK
		                ? OUTERMOST_RULE
		                : (struct unwind_rule){ .is_known = true };
	return function != NULL;
}
