#include "native/kallsyms.h"

#include "io/chunker.h"
#include "native/hex.h"

/* How far the last symbol of a module may reach. */
#define LONGEST_FUNCTION (64 * KIB)

/* Of several names for an address perf shows the last, as the kernel has no sizes to choose by. */
static void add_symbol(struct kallsyms *kallsyms, struct symbols *symbols, uint64_t address,
                       struct span name)
{
	if (symbols->count && span_equal(span_of(ARRAY_LAST(*symbols).name), name) &&
	    address - ARRAY_LAST(*symbols).start < LONGEST_FUNCTION)
		return;
	if (symbols->count && ARRAY_LAST(*symbols).start == address)
		symbols->count--;
	ARRAY_PUSH(*symbols, (struct symbol){ .start = address,
	                                      .end = address + MIN(LONGEST_FUNCTION, ~address),
	                                      .name = arena_copy(&kallsyms->names, name).data });
}

/* Reads a line such as `ffffffffc0a01230 t xfs_read\t[xfs]`. */
static void read_line(struct kallsyms *kallsyms, struct span line)
{
	uint64_t address;
	bool has_address = take_hex(&line, &address) && address;
	struct span type = span_take_word(&line), name = span_trim(line), module;
	uint32_t index = 0;

	kallsyms->is_hidden |= !has_address && name.size;
	if (!has_address || type.size != 1 || !name.size)
		return;
	if (span_last(name) == ']') {
		module = name;
		name = span_take_word(&module);
		module = span_trim(module);
		span_skip(&module, SPAN("["));
		span_chop(&module, SPAN("]"));
		index = interner_add(&kallsyms->modules, module);
	} else if (span_equal(name, SPAN("_text"))) {
		kallsyms->text_start = address;
	} else if (span_equal(name, SPAN("_stext"))) {
		kallsyms->stext_start = address;
	}
	if (index == kallsyms->symbols.count)
		ARRAY_PUSH(kallsyms->symbols, (struct symbols){ 0 });
	if (((type.data[0] | 0x20) != 't' && (type.data[0] | 0x20) != 'w') || name.data[0] == '$')
		return;
	/* The padding before a function stands for it when an interrupt comes at its first byte. */
	if (!span_skip(&name, SPAN("__pfx_")))
		span_skip(&name, SPAN("__cfi_"));
	add_symbol(kallsyms, &kallsyms->symbols.items[index], address, name);
}

bool kallsyms_read(struct kallsyms *kallsyms, const char *path, struct error *error)
{
	struct chunker chunker = { .input = input_open(path, error), .step = 64 * KIB };
	struct chunk chunk = { 0 };
	struct buffer room = { 0 };
	bool ok = chunker.input != NULL;

	interner_add(&kallsyms->modules, SPAN(""));
	ARRAY_PUSH(kallsyms->symbols, (struct symbols){ 0 });
	while (ok && !chunk.is_last && (ok = chunker_fill(&chunker, &room, &chunk, error))) {
		for (struct span rest = chunk.text; rest.size;)
			read_line(kallsyms, span_take_line(&rest));
		chunker_consume(&chunker, &chunk, chunk.text.size);
	}
	chunker_release(&chunker);
	buffer_release(&room);
	for (size_t i = 0; i < kallsyms->symbols.count; i++)
		symbols_sort(&kallsyms->symbols.items[i]);
	kallsyms->is_hidden &= !kallsyms->symbols.items[0].count;
	return ok || FAIL_IN(error, "%s", input_name(path));
}

const struct symbols *kallsyms_of(const struct kallsyms *kallsyms, struct span module)
{
	uint32_t index = interner_find(&kallsyms->modules, module);

	return index != NO_ID && kallsyms->symbols.items[index].count
	               ? &kallsyms->symbols.items[index]
	               : NULL;
}

void kallsyms_release(struct kallsyms *kallsyms)
{
	for (size_t i = 0; i < kallsyms->symbols.count; i++)
		ARRAY_RELEASE(kallsyms->symbols.items[i]);
	ARRAY_RELEASE(kallsyms->symbols);
	interner_release(&kallsyms->modules);
	arena_release(&kallsyms->names);
}
