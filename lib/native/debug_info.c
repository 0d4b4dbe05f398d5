#include "native/debug_info.h"

#include <dwarf.h>

#include "base/interner.h"
#include "native/locate.h"
#include "native/regular_file.h"
#include "native/symbols.h"

/* Stepping past an entry may read all that is below it, so deep nesting takes quadratic time. */
#define DEEPEST_ENTRY 512

/* Addresses that belong to the unit or function at `index`. */
struct extent {
	uint64_t start, end;
	uint32_t index;
};

struct extents {
	struct extent *items;
	size_t count, capacity;
};

/* Most functions are found without looking into other functions or into types. */
enum reach { REACH_NAMESPACES, REACH_EVERYTHING, REACH_COUNT };

struct compile_unit {
	Dwarf_Die die;
	unsigned reaches; /* how many of the lists below are filled */
	struct extents functions[REACH_COUNT];
};

struct function {
	Dwarf_Die die;
	uint32_t first_call, end_call; /* NO_ID until they are listed */
};

/* An inlined call. Those inlined into it follow it in the list. */
struct call {
	Dwarf_Die die;
	uint32_t first_extent, end_extent;
	uint32_t next; /* the first call that is not inside this one */
};

struct debug_info {
	struct detail detail;
	struct demangler *demangler;
	bool may_open_files;
	Dwarf *dwarf, *shared_dwarf;
	struct elf_file shared_file;
	uint64_t code_start;

	struct extents unit_extents, call_extents;
	ARRAY(struct compile_unit) units;
	ARRAY(struct function) functions;
	ARRAY(struct call) calls;
	struct interner paths;
	struct buffer path;
};

/* Goes through the entries below one, parents before their children. */
struct walk {
	Dwarf_Die path[DEEPEST_ENTRY];
	size_t depth;
};

static void walk_start(struct walk *walk, const Dwarf_Die *top)
{
	walk->path[0] = *top;
	walk->depth = 0;
}

/* The next entry, or NULL. Unless it `enters` the last one, its children are passed over. */
static Dwarf_Die *walk_next(struct walk *walk, bool enters)
{
	Dwarf_Die *die = &walk->path[walk->depth];

	if (enters && walk->depth + 1 < DEEPEST_ENTRY && libdw.dwarf_child(die, die + 1) == 0)
		return &walk->path[++walk->depth];
	for (; walk->depth; walk->depth--, die--)
		if (libdw.dwarf_siblingof(die, die) == 0)
			return die;
	return NULL;
}

/* Code that the linker dropped keeps its entries, at or near address 0. */
static bool add_extents(const struct debug_info *info, Dwarf_Die *die, size_t index,
                        struct extents *extents)
{
	size_t before = extents->count;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = libdw.dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start >= info->code_start && start < end)
			ARRAY_PUSH(*extents, (struct extent){ start, end, (uint32_t)index });
	return extents->count > before;
}

/* Of several copies of an inline function, the linker keeps the first, so that comes last here. */
static int by_start(const void *first, const void *second)
{
	const struct extent *a = first, *b = second;

	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->index, a->index);
}

static uint32_t find_extent(const struct extents *extents, uint64_t address)
{
	size_t count = count_up_to(extents->items, extents->count, sizeof *extents->items, address);

	return count && address < extents->items[count - 1].end ? extents->items[count - 1].index
	                                                        : NO_ID;
}

/* clang writes no .debug_aranges, so each unit is asked. */
static void list_units(struct debug_info *info)
{
	Dwarf_CU *handle = NULL;
	struct compile_unit unit = { 0 };

	while (libdw.dwarf_get_units(info->dwarf, handle, &handle, NULL, NULL, &unit.die, NULL) ==
	       0)
		if (unit.die.addr &&
		    add_extents(info, &unit.die, info->units.count, &info->unit_extents))
			ARRAY_PUSH(info->units, unit);
	ARRAY_SORT(info->unit_extents, by_start);
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return libdw.dwarf_formstring(libdw.dwarf_attr_integrate(die, name, &attribute));
}

static uint64_t number_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return libdw.dwarf_formudata(libdw.dwarf_attr(die, name, &attribute), &number) == 0 ? number
	                                                                                    : 0;
}

/* A path that the unit gives, from the directory that it was compiled in. */
static struct span whole_path(struct debug_info *info, Dwarf_Die *unit, const char *path)
{
	const char *directory = path[0] == '/' ? NULL : text_of(unit, DW_AT_comp_dir);

	info->path.size = 0;
	if (directory && *directory)
		buffer_printf(&info->path, "%s/", directory);
	if (span_starts(span_of(path), buffer_span(&info->path)))
		info->path.size = 0;
	buffer_add(&info->path, span_of(path));
	return interner_get(&info->paths, interner_add(&info->paths, buffer_span(&info->path)));
}

/* With -gsplit-dwarf the entries are in a .dwo file, which libdw opens whatever it is. */
static Dwarf_Die top_entry(struct debug_info *info, struct compile_unit *unit)
{
	Dwarf_Attribute attribute;
	const char *name;
	Dwarf_Die split;

	if (!info->may_open_files ||
	    !(libdw.dwarf_attr(&unit->die, DW_AT_dwo_name, &attribute) ||
	      libdw.dwarf_attr(&unit->die, DW_AT_GNU_dwo_name, &attribute)) ||
	    !(name = libdw.dwarf_formstring(&attribute)))
		return unit->die;
	name = whole_path(info, &unit->die, name).data;
	if (name[0] == '/' && is_regular_file(name) &&
	    libdw.dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
	    split.addr)
		return split;
	return unit->die;
}

static void list_functions(struct debug_info *info, struct compile_unit *unit, enum reach reach)
{
	Dwarf_Die top = top_entry(info, unit), *die;
	struct extents *extents = &unit->functions[reach];
	struct walk walk;

	walk_start(&walk, &top);
	for (bool enters = true; (die = walk_next(&walk, enters));) {
		int tag = libdw.dwarf_tag(die);

		if (tag == DW_TAG_subprogram &&
		    (libdw.dwarf_hasattr(die, DW_AT_low_pc) ||
		     libdw.dwarf_hasattr(die, DW_AT_ranges)) &&
		    add_extents(info, die, info->functions.count, extents))
			ARRAY_PUSH(info->functions, (struct function){ *die, NO_ID, NO_ID });
		enters = reach == REACH_EVERYTHING || tag == DW_TAG_namespace ||
		         tag == DW_TAG_module;
	}
	ARRAY_SORT(*extents, by_start);
}

static void list_calls(struct debug_info *info, struct function *function)
{
	uint32_t open_calls[DEEPEST_ENTRY]; /* by depth; NO_ID for a block */
	size_t depth = 0;
	struct walk walk;

	function->first_call = (uint32_t)info->calls.count;
	walk_start(&walk, &function->die);
	for (bool enters = true;;) {
		Dwarf_Die *die = walk_next(&walk, enters);
		struct call call = { .first_extent = (uint32_t)info->call_extents.count };
		int tag;

		for (; depth && depth >= walk.depth; depth--)
			if (open_calls[depth] != NO_ID)
				info->calls.items[open_calls[depth]].next =
					(uint32_t)info->calls.count;
		if (!die)
			break;
		tag = libdw.dwarf_tag(die);
		open_calls[++depth] = NO_ID;
		enters = tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
		         tag == DW_TAG_catch_block;
		if (tag == DW_TAG_inlined_subroutine &&
		    (enters = add_extents(info, die, 0, &info->call_extents))) {
			call.die = *die;
			call.end_extent = (uint32_t)info->call_extents.count;
			open_calls[depth] = (uint32_t)info->calls.count;
			ARRAY_PUSH(info->calls, call);
		}
	}
	function->end_call = (uint32_t)info->calls.count;
}

static struct function *find_function(struct debug_info *info, struct compile_unit *unit,
                                      uint64_t address)
{
	for (enum reach reach = 0; reach < REACH_COUNT; reach++) {
		uint32_t index;

		if (unit->reaches == reach)
			list_functions(info, unit, unit->reaches++);
		if ((index = find_extent(&unit->functions[reach], address)) == NO_ID)
			continue;
		if (info->functions.items[index].first_call == NO_ID)
			list_calls(info, &info->functions.items[index]);
		return &info->functions.items[index];
	}
	return NULL;
}

static bool call_holds(const struct debug_info *info, const struct call *call, uint64_t address)
{
	for (uint32_t i = call->first_extent; i < call->end_extent; i++)
		if (address >= info->call_extents.items[i].start &&
		    address < info->call_extents.items[i].end)
			return true;
	return false;
}

static struct span name_call(const struct debug_info *info, struct call *call)
{
	const char *name = text_of(&call->die, DW_AT_linkage_name);

	if (name || (name = text_of(&call->die, DW_AT_MIPS_linkage_name)) ||
	    (name = text_of(&call->die, DW_AT_name)))
		return demangler_name(info->demangler, name);
	return SPAN("");
}

static void set_position(struct debug_info *info, struct compile_unit *unit, const char *path,
                         int64_t line, struct frame *frame)
{
	if (!path || line <= 0)
		return;
	frame->file = whole_path(info, &unit->die, path);
	frame->line = line;
}

static void set_call_position(struct debug_info *info, struct compile_unit *unit, struct call *call,
                              struct frame *frame)
{
	Dwarf_Files *files;

	if (libdw.dwarf_getsrcfiles(&unit->die, &files, NULL) == 0)
		set_position(info, unit,
		             libdw.dwarf_filesrc(files, number_of(&call->die, DW_AT_call_file),
		                                 NULL, NULL),
		             (int64_t)number_of(&call->die, DW_AT_call_line), frame);
}

static void set_own_position(struct debug_info *info, struct compile_unit *unit, uint64_t address,
                             struct frame *frame)
{
	Dwarf_Line *row = libdw.dwarf_getsrc_die(&unit->die, address);
	int line;

	if (row && libdw.dwarf_lineno(row, &line) == 0)
		set_position(info, unit, libdw.dwarf_linesrc(row, NULL, NULL), line, frame);
}

void debug_info_describe(struct debug_info *info, uint64_t address, struct source_frames *frames)
{
	uint32_t index = find_extent(&info->unit_extents, address);
	struct compile_unit *unit = index == NO_ID ? NULL : &info->units.items[index];
	const struct function *function = unit ? find_function(info, unit, address) : NULL;
	uint32_t at = function ? function->first_call : 0, end = function ? function->end_call : 0;

	while (at < end) {
		struct call *call = &info->calls.items[at];

		if (!call_holds(info, call, address)) {
			at = call->next;
			continue;
		}
		if (info->detail.lines)
			set_call_position(info, unit, call, &ARRAY_LAST(*frames));
		if (!info->detail.inlines)
			return;
		ARRAY_PUSH(*frames, (struct frame){ .function = name_call(info, call) });
		end = call->next;
		at++;
	}
	if (unit && info->detail.lines)
		set_own_position(info, unit, address, &ARRAY_LAST(*frames));
}

static uint64_t find_code_start(const struct elf_file *file)
{
	uint64_t start = UINT64_MAX;

	for (struct section section = { 0 }; elf_file_next_section(file, &section);)
		if (section_is_code(&section))
			start = MIN(start, section.header.sh_addr);
	return start;
}

struct debug_info *debug_info_new(struct elf_file *file, const char *root, struct detail detail,
                                  struct demangler *demangler)
{
	static const char *const all_parts[] = { "line",        "info", "abbrev", "str",
		                                 "line_str",    "addr", "ranges", "rnglists",
		                                 "str_offsets", NULL };
	const char *const *parts = all_parts + !detail.lines;
	struct debug_info *info;

	if (!elf_file_has_dwarf(file, "info"))
		return NULL;
	info = memory_alloc(1, sizeof *info);
	*info = (struct debug_info){ .detail = detail,
		                     .demangler = demangler,
		                     .may_open_files = !root,
		                     .code_start = find_code_start(file) };
	if (locate_shared_dwarf(root, file, &info->shared_file))
		info->shared_dwarf = elf_file_open_dwarf(&info->shared_file, parts);
	if ((info->dwarf = elf_file_open_dwarf(file, parts))) {
		if (info->shared_dwarf)
			libdw.dwarf_setalt(info->dwarf, info->shared_dwarf);
		list_units(info);
	}
	return info;
}

void debug_info_free(struct debug_info *info)
{
	if (!info)
		return;
	for (size_t i = 0; i < info->units.count; i++)
		for (enum reach reach = 0; reach < REACH_COUNT; reach++)
			ARRAY_RELEASE(info->units.items[i].functions[reach]);
	ARRAY_RELEASE(info->unit_extents);
	ARRAY_RELEASE(info->call_extents);
	ARRAY_RELEASE(info->units);
	ARRAY_RELEASE(info->functions);
	ARRAY_RELEASE(info->calls);
	interner_release(&info->paths);
	buffer_release(&info->path);
	(void)libdw.dwarf_end(info->dwarf);
	(void)libdw.dwarf_end(info->shared_dwarf);
	elf_file_close(&info->shared_file);
	free(info);
}
