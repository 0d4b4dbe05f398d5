#include "native/elf_symbols.h"

#include "base/id_map.h"
#include "native/architecture.h"

struct table {
	Elf_Data *entries;
	struct span names; /* ends in a NUL */
};

static bool open_table(const struct elf_file *file, Elf_Scn *handle, struct table *table)
{
	struct section names = { 0 };
	GElf_Shdr header;

	if (!libdw.gelf_getshdr(handle, &header) ||
	    !(table->entries = libdw.elf_getdata(handle, NULL)) ||
	    !(names.handle = libdw.elf_getscn(file->elf, header.sh_link)))
		return false;
	table->names = section_bytes(&names);
	return table->names.size && span_last(table->names) == '\0';
}

static const char *name_of(const struct table *table, const GElf_Sym *entry)
{
	return entry->st_name && entry->st_name < table->names.size
	               ? table->names.data + entry->st_name
	               : NULL;
}

/* Assembly often gives a function no type. Arm's $x and $d only tell code from data. */
static bool is_function(const GElf_Sym *entry, const char *name)
{
	unsigned type = GELF_ST_TYPE(entry->st_info);

	return type == STT_FUNC || type == STT_GNU_IFUNC ||
	       (type == STT_NOTYPE && name[0] != '$' && name[0] != '.');
}

static void add_symbol(const struct elf_file *file, const GElf_Sym *entry, const char *name,
                       struct symbols *symbols)
{
	unsigned binding = GELF_ST_BIND(entry->st_info);
	/* On 32-bit Arm, the lowest bit marks Thumb code. */
	uint64_t thumb_bit = file->header.e_machine == EM_ARM;
	uint64_t start = entry->st_value & ~thumb_bit, room;
	struct section home;

	if (!libdw.gelf_getshdr(libdw.elf_getscn(file->elf, entry->st_shndx), &home.header) ||
	    !section_is_code(&home) || start - home.header.sh_addr >= home.header.sh_size)
		return;
	room = home.header.sh_size - (start - home.header.sh_addr);
	ARRAY_PUSH(*symbols,
	           (struct symbol){
			   .start = start,
			   .end = start + (entry->st_size ? MIN(entry->st_size, room) : room),
			   .name = name,
			   .binding = binding == STB_WEAK    ? BINDING_WEAK
	                              : binding == STB_LOCAL ? BINDING_LOCAL
	                                                     : BINDING_GLOBAL,
			   .has_size = entry->st_size != 0,
		   });
}

bool elf_add_symbols(const struct elf_file *file, uint32_t type, struct symbols *symbols)
{
	for (struct section section = { 0 }; elf_file_next_section(file, &section);) {
		struct table table;
		GElf_Sym entry;

		if (section.header.sh_type != type || !open_table(file, section.handle, &table))
			continue;
		for (int i = 0; libdw.gelf_getsym(table.entries, i, &entry); i++) {
			const char *name = name_of(&table, &entry);

			if (name && is_function(&entry, name))
				add_symbol(file, &entry, name, symbols);
		}
		return true;
	}
	return false;
}

bool section_is_plt(const struct section *section)
{
	return section_is_code(section) && (span_starts(section->name, SPAN(".plt")) ||
	                                    span_equal(section->name, SPAN(".iplt")));
}

/* Adds the stubs without names, and maps the slot that each jumps through to its index. */
static void find_stubs(const struct architecture *architecture, const struct section *section,
                       struct symbols *stubs, struct id_map *by_slot)
{
	struct span code = section_bytes(section);
	uint64_t start = section->header.sh_addr, slot;

	for (size_t at = 0, size; at < code.size; at += MAX(size, architecture->stub_alignment)) {
		if (!(size = architecture->read_stub(span_after(code, at), start + at, &slot)))
			continue;
		id_map_set(by_slot, slot, (uint32_t)stubs->count);
		ARRAY_PUSH(*stubs,
		           (struct symbol){ .start = start + at, .end = start + code.size });
	}
}

static void name_stubs(const struct elf_file *file, const struct section *relocations,
                       const struct symbols *functions, const struct id_map *by_slot,
                       struct symbols *stubs)
{
	Elf_Data *data = libdw.elf_getdata(relocations->handle, NULL);
	struct table table;
	bool has_table =
		open_table(file, libdw.elf_getscn(file->elf, relocations->header.sh_link), &table);
	GElf_Rela relocation;

	for (int i = 0; libdw.gelf_getrela(data, i, &relocation); i++) {
		uint32_t stub = id_map_get(by_slot, relocation.r_offset);
		uint64_t resolver = (uint64_t)relocation.r_addend;
		const struct symbol *function;
		GElf_Sym entry;

		if (stub == NO_ID)
			continue;
		if (!GELF_R_SYM(relocation.r_info)) {
			if ((function = symbols_find(functions, resolver)) &&
			    function->start == resolver)
				stubs->items[stub].name = function->name;
		} else if (has_table &&
		           libdw.gelf_getsym(table.entries, (int)GELF_R_SYM(relocation.r_info),
		                             &entry)) {
			stubs->items[stub].name = name_of(&table, &entry);
		}
	}
}

/* Linkers lay stubs out in many ways, so each is decoded rather than counted. */
void elf_add_plt_stubs(const struct elf_file *file, const struct symbols *functions,
                       struct symbols *stubs)
{
	const struct architecture *architecture = architecture_of(file->header.e_machine);
	struct id_map by_slot = { 0 };

	if (!architecture || !architecture->read_stub)
		return;
	for (struct section section = { 0 }; elf_file_next_section(file, &section);)
		if (section_is_plt(&section))
			find_stubs(architecture, &section, stubs, &by_slot);
	for (struct section section = { 0 }; elf_file_next_section(file, &section);)
		if (section.header.sh_type == SHT_RELA)
			name_stubs(file, &section, functions, &by_slot, stubs);
	for (size_t i = 0; i < stubs->count; i++)
		if (!stubs->items[i].name)
			stubs->items[i].name = "";
	id_map_release(&by_slot);
}
