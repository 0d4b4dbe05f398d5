#include "native/binary.h"

#include "base/parallel.h"
#include "native/call_frames.h"
#include "native/elf_symbols.h"
#include "native/go_frames.h"
#include "native/locate.h"

/* The loader's entry code has no rules, and is no longer than this. */
#define ENTRY_CODE_SIZE 64

struct names {
	pthread_mutex_t mutex;
	bool is_read, has_stubs, is_stripped;
	struct elf_file debug_file, debug_data;
	struct symbols functions, stubs;
	struct debug_info *info;
	struct demangler demangler;
	struct arena stub_names;
};

struct rules {
	pthread_mutex_t mutex;
	bool has_eh_frame, has_debug_frame; /* each has been looked for */
	struct call_frames eh_frame, debug_frame;
	struct symbols go_functions;
};

struct binary {
	struct elf_file file; /* its handle belongs to the names */
	struct buffer path;
	const char *root;
	struct detail detail;
	ARRAY(GElf_Phdr) segments;
	ARRAY(GElf_Shdr) plt_sections;
	struct names names;
	struct rules rules;
};

struct binary *binary_new(struct elf_file *file, const char *path, const char *root,
                          struct detail detail)
{
	struct binary *binary = memory_alloc(1, sizeof *binary);
	GElf_Phdr segment;

	*binary = (struct binary){ .file = *file,
		                   .root = root,
		                   .detail = detail,
		                   .names.mutex = PTHREAD_MUTEX_INITIALIZER,
		                   .rules.mutex = PTHREAD_MUTEX_INITIALIZER };
	buffer_add_bytes(&binary->path, path, strlen(path) + 1);
	for (int i = 0; libdw.gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			ARRAY_PUSH(binary->segments, segment);
	}
	for (struct section section = { 0 }; elf_file_next_section(file, &section);)
		if (section_is_plt(&section))
			ARRAY_PUSH(binary->plt_sections, section.header);
	return binary;
}

/* Segments may share a page, so the offset decides, and not the start of its mapping. */
static bool find_address(const struct binary *binary, uint64_t offset, uint64_t *address)
{
	for (size_t i = 0; i < binary->segments.count; i++) {
		const GElf_Phdr *segment = &binary->segments.items[i];

		if (offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

static bool is_in_plt(const struct binary *binary, uint64_t address)
{
	for (size_t i = 0; i < binary->plt_sections.count; i++)
		if (address - binary->plt_sections.items[i].sh_addr <
		    binary->plt_sections.items[i].sh_size)
			return true;
	return false;
}

static void read_debug_frame(const struct binary *binary, struct call_frames *frames)
{
	if (!elf_file_open_again(&frames->file, &binary->file) ||
	    !elf_file_has_dwarf(&frames->file, "frame")) {
		elf_file_close(&frames->file);
		if (!locate_debug_file(binary->root, binary->path.data, &binary->file,
		                       &frames->file))
			return;
	}
	call_frames_read_debug_frame(frames);
}

static bool find_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule)
{
	struct rules *rules = &binary->rules;

	if (!rules->has_eh_frame && elf_file_open_again(&rules->eh_frame.file, &binary->file)) {
		call_frames_read_eh_frame(&rules->eh_frame);
		go_frames_read(&rules->eh_frame.file, &rules->go_functions);
	}
	rules->has_eh_frame = true;
	if (go_frames_find(&rules->go_functions, address, rule) ||
	    call_frames_find(&rules->eh_frame, address, rule))
		return true;
	if (!rules->has_debug_frame)
		read_debug_frame(binary, &rules->debug_frame);
	rules->has_debug_frame = true;
	return call_frames_find(&rules->debug_frame, address, rule);
}

struct unwind_rule binary_unwind_rule(struct binary *binary, uint64_t offset)
{
	const struct architecture *architecture = architecture_of(binary->file.header.e_machine);
	struct unwind_rule rule = { 0 };
	uint64_t address;
	bool is_found;

	if (!architecture || !find_address(binary, offset, &address))
		return rule;
	parallel_lock(&binary->rules.mutex);
	is_found = find_rule(binary, address, &rule);
	pthread_mutex_unlock(&binary->rules.mutex);
	if (!is_found && is_in_plt(binary, address))
		return rule_at_entry(architecture);
	if (address - binary->file.header.e_entry < (is_found ? 1 : ENTRY_CODE_SIZE))
		return OUTERMOST_RULE;
	return rule;
}

pthread_mutex_t *binary_names_lock(struct binary *binary)
{
	return &binary->names.mutex;
}

static void read_names(struct binary *binary)
{
	struct names *names = &binary->names;
	struct elf_file *file = &binary->file, *with_dwarf = file;
	bool needs_dwarf = binary->detail.inlines || binary->detail.lines;
	bool has_symbols = elf_add_symbols(file, SHT_SYMTAB, &names->functions);

	if ((!has_symbols || !elf_file_has_dwarf(file, "info")) &&
	    locate_debug_file(binary->root, binary->path.data, file, &names->debug_file)) {
		has_symbols |= elf_add_symbols(&names->debug_file, SHT_SYMTAB, &names->functions);
		if (elf_file_has_dwarf(&names->debug_file, "info"))
			with_dwarf = &names->debug_file;
	}
	if (!has_symbols && elf_file_open_debug_data(&names->debug_data, file))
		has_symbols = elf_add_symbols(&names->debug_data, SHT_SYMTAB, &names->functions);
	elf_add_symbols(file, SHT_DYNSYM, &names->functions);
	symbols_sort(&names->functions);
	if (needs_dwarf)
		names->info =
			debug_info_new(with_dwarf, binary->root, binary->detail, &names->demangler);
	names->is_stripped = !has_symbols;
	names->is_read = true;
}

static struct span name_stub(struct binary *binary, uint64_t address)
{
	struct names *names = &binary->names;
	const struct symbol *stub;
	struct buffer name = { 0 };
	struct span kept;

	if (!names->has_stubs) {
		elf_add_plt_stubs(&binary->file, &names->functions, &names->stubs);
		symbols_sort(&names->stubs);
		names->has_stubs = true;
	}
	if (!(stub = symbols_find(&names->stubs, address)) || !*stub->name)
		return SPAN("");
	demangle(&name, stub->name);
	buffer_add(&name, SPAN("@plt"));
	kept = arena_copy(&names->stub_names, buffer_span(&name));
	buffer_release(&name);
	return kept;
}

/* A signal handler returns to the first byte of such a function, with no call before it. */
static bool ends_signal(const struct symbol *symbol)
{
	return symbol && (strstr(symbol->name, "sigreturn") || strstr(symbol->name, "__restore"));
}

void binary_name(struct binary *binary, uint64_t offset, struct source_frames *frames)
{
	struct names *names = &binary->names;
	const struct symbol *symbol;
	uint64_t address;

	if (!names->is_read)
		read_names(binary);
	ARRAY_PUSH(*frames, (struct frame){ .function = SPAN("") });
	if (!find_address(binary, offset, &address))
		return;
	if (is_in_plt(binary, address)) {
		ARRAY_LAST(*frames).function = name_stub(binary, address);
		return;
	}
	if ((symbol = symbols_find(&names->functions, address)) ||
	    ends_signal(symbol = symbols_find(&names->functions, address + 1)))
		ARRAY_LAST(*frames).function = demangler_name(&names->demangler, symbol->name);
	if (names->info)
		debug_info_describe(names->info, address, frames);
}

bool binary_is_stripped(const struct binary *binary)
{
	return binary->names.is_stripped;
}

void binary_free(struct binary *binary)
{
	struct names *names = &binary->names;

	debug_info_free(names->info);
	demangler_release(&names->demangler);
	arena_release(&names->stub_names);
	ARRAY_RELEASE(names->functions);
	ARRAY_RELEASE(names->stubs);
	elf_file_close(&names->debug_file);
	elf_file_close(&names->debug_data);
	call_frames_release(&binary->rules.eh_frame);
	call_frames_release(&binary->rules.debug_frame);
	ARRAY_RELEASE(binary->rules.go_functions);
	ARRAY_RELEASE(binary->segments);
	ARRAY_RELEASE(binary->plt_sections);
	buffer_release(&binary->path);
	elf_file_close(&binary->file);
	free(binary);
}
