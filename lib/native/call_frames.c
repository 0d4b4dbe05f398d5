#include "native/call_frames.h"

#include <dwarf.h>

#define MOST_OPERATIONS 64

/* The expressions of one rule. */
struct operations {
	struct operation items[MOST_OPERATIONS];
	size_t count;
};

/*
 * libdw misses the index of .eh_frame if that comes second, as gold and BOLT put it, and then reads
 * every entry. With no section of that name, it finds both by the program headers.
 */
static void expose_index(const struct elf_file *file)
{
	struct section entries, index;

	if (elf_file_find_section(file, ".eh_frame", &entries) &&
	    elf_file_find_section(file, ".eh_frame_hdr", &index) &&
	    index.header.sh_addr > entries.header.sh_addr &&
	    index.header.sh_addr - entries.header.sh_addr ==
	            index.header.sh_offset - entries.header.sh_offset) {
		entries.header.sh_name = 0;
		(void)libdw.gelf_update_shdr(entries.handle, &entries.header);
	}
}

void call_frames_read_eh_frame(struct call_frames *frames)
{
	expose_index(&frames->file);
	if ((frames->architecture = architecture_of(frames->file.header.e_machine)))
		frames->table = libdw.dwarf_getcfi_elf(frames->file.elf);
}

void call_frames_read_debug_frame(struct call_frames *frames)
{
	static const char *const parts[] = { "frame", NULL };

	if ((frames->architecture = architecture_of(frames->file.header.e_machine)) &&
	    (frames->dwarf = elf_file_open_dwarf(&frames->file, parts)))
		frames->table = libdw.dwarf_getcfi(frames->dwarf);
}

static bool fits(uint64_t offset)
{
	return (int64_t)offset == (int32_t)offset;
}

static struct place in_register(uint64_t number, uint64_t offset)
{
	return (struct place){ PLACE_REGISTER, (uint8_t)MIN(number, REGISTER_COUNT),
		               (int32_t)offset };
}

/* `last` is the code that ends the expression. */
static struct place by_expression(const Dwarf_Op *list, size_t count, uint8_t last,
                                  struct operations *all)
{
	struct place place = { .kind = PLACE_EXPRESSION, .offset = (int32_t)all->count };

	if (count >= MOST_OPERATIONS - all->count)
		return in_register(REGISTER_COUNT, 0); /* which is never known */
	for (size_t i = 0; i < count; i++)
		all->items[all->count++] = (struct operation){ list[i].atom, list[i].number };
	all->items[all->count++] = (struct operation){ .code = last };
	return place;
}

static bool place_cfa(Dwarf_Frame *frame, struct operations *all, struct place *place)
{
	Dwarf_Op *list;
	size_t count;

	if (libdw.dwarf_frame_cfa(frame, &list, &count) != 0 || !count)
		return false;
	*place = count == 1 && list->atom == DW_OP_bregx && fits(list->number2)
	                 ? in_register(list->number, list->number2)
	                 : by_expression(list, count, DW_OP_stack_value, all);
	return true;
}

static bool place_register(Dwarf_Frame *frame, int number, struct operations *all,
                           struct place *place)
{
	Dwarf_Op room[3], *list;
	size_t count;

	if (libdw.dwarf_frame_register(frame, number, room, &list, &count) != 0)
		return false;
	if (!count)
		*place = (struct place){ .kind = list ? PLACE_UNDEFINED : PLACE_UNCHANGED };
	else if (count == 1 && list->atom == DW_OP_regx)
		*place = in_register(list->number, 0);
	else if (count == 2 && list[0].atom == DW_OP_call_frame_cfa &&
	         list[1].atom == DW_OP_plus_uconst && fits(list[1].number))
		*place = (struct place){ .kind = PLACE_AT_CFA, .offset = (int32_t)list[1].number };
	else
		*place = by_expression(list, count, 0, all);
	return true;
}

static bool convert(struct call_frames *frames, Dwarf_Frame *frame, struct unwind_rule *rule)
{
	const struct architecture *architecture = frames->architecture;
	int column = libdw.dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
	struct operations all;

	all.count = 0;
	if (column < 0 || !place_cfa(frame, &all, &rule->cfa) ||
	    !place_register(frame, column, &all, &rule->return_address) ||
	    !place_register(frame, architecture->frame_pointer, &all, &rule->frame_pointer) ||
	    !place_register(frame, architecture->base_pointer, &all, &rule->base_pointer))
		return false;
	if (rule->return_address.kind == PLACE_UNCHANGED)
		rule->return_address = in_register((uint64_t)column, 0);
	if (all.count) {
		size_t size = all.count * sizeof *all.items;

		rule->operations = memcpy(arena_alloc(&frames->expressions, size), all.items, size);
	}
	return true;
}

bool call_frames_find(struct call_frames *frames, uint64_t address, struct unwind_rule *rule)
{
	Dwarf_Frame *frame;

	*rule = (struct unwind_rule){ 0 };
	if (!frames->table || libdw.dwarf_cfi_addrframe(frames->table, address, &frame) != 0)
		return false;
	rule->is_known = convert(frames, frame, rule);
	free(frame);
	return rule->is_known;
}

struct unwind_rule rule_at_entry(const struct architecture *architecture)
{
	int32_t pushed = architecture->link_register ? 0 : architecture->word_size;

	return (struct unwind_rule){
		.is_known = true,
		.cfa = in_register(architecture->stack_pointer, (uint64_t)pushed),
		.return_address = pushed ? (struct place){ .kind = PLACE_AT_CFA, .offset = -pushed }
		                         : in_register(architecture->link_register, 0),
	};
}

void call_frames_release(struct call_frames *frames)
{
	if (frames->dwarf)
		(void)libdw.dwarf_end(frames->dwarf);
	else if (frames->table)
		(void)libdw.dwarf_cfi_end(frames->table);
	arena_release(&frames->expressions);
	elf_file_close(&frames->file);
}
