#include "formats/perf/data/machine.h"

#include <inttypes.h>

enum {
	MISC_MMAP_DATA = 1 << 13,
	MISC_FORK_EXEC = 1 << 13, /* perf made the record up, for a thread that was running */
	MISC_MMAP_BUILD_ID = 1 << 14,
	PROTECTION_EXECUTE = 4,
	KSYMBOL_BPF = 1,
	KSYMBOL_UNREGISTER = 1,
};

#define HUGE_PAGE (2 * MIB)

struct mapping {
	struct range range;
	struct module_key key;
	int32_t tid;
	bool is_code;
};

static void map(struct machine *machine, struct address_space *memory, struct range range)
{
	range_map_set(&memory->ranges, range);
	memory->version = ++machine->versions;
}

static void map_kernel_code(struct machine *machine, struct range range, struct module_key key)
{
	range.owner = modules_add(machine->modules, key);
	map(machine, &machine->kernel, range);
}

static void set_rest_of_kernel(struct machine *machine, enum module_kind kind)
{
	struct module_key key = { .kind = kind, .library = SPAN(KERNEL_NAME), .symbol = SPAN("") };

	machine->kernel.elsewhere = modules_add(machine->modules, key);
	machine->kernel.version = ++machine->versions;
}

/* perf may say nothing of the kernel if its addresses are hidden. */
void machine_init(struct machine *machine, struct modules *modules)
{
	*machine = (struct machine){ .modules = modules };
	set_rest_of_kernel(machine, MODULE_KERNEL);
}

static uint32_t find_process(struct machine *machine, int32_t pid)
{
	uint32_t index = id_map_add(&machine->process_indexes, (uint32_t)pid,
	                            (uint32_t)machine->processes.count);

	if (index == machine->processes.count)
		ARRAY_PUSH(machine->processes, (struct process){ 0 });
	return index;
}

static void name_thread(struct machine *machine, struct recorded_thread *thread, int32_t pid,
                        int32_t tid, struct span comm)
{
	struct task *task = arena_alloc(&machine->tasks, sizeof *task);

	*task = (struct task){ machine->task_count++, pid, tid, arena_copy(&machine->tasks, comm) };
	thread->task = task;
}

static void end_thread(struct machine *machine, struct recorded_thread *thread)
{
	uint32_t *slot = &machine->exited[machine->exits % EXITS_KEPT];
	struct process *oldest = &machine->processes.items[*slot];

	if (thread->has_exited)
		return;
	thread->has_exited = true;
	if (--machine->processes.items[thread->process].threads)
		return;
	if (machine->exits++ >= EXITS_KEPT && !oldest->threads) {
		range_map_release(&oldest->memory.ranges);
		oldest->memory.version = 0;
	}
	*slot = thread->process;
}

/* Takes the place of any older thread with that id. `parent` may be NULL. */
static uint32_t start_thread(struct machine *machine, int32_t pid, int32_t tid,
                             const struct task *parent)
{
	uint32_t index = id_map_add(&machine->thread_indexes, (uint32_t)tid,
	                            (uint32_t)machine->threads.count);
	struct recorded_thread thread = { .process = find_process(machine, pid),
		                          .has_name = parent != NULL };

	machine->name.size = 0;
	if (parent || !tid)
		buffer_add(&machine->name, parent ? parent->comm : SPAN("swapper"));
	else
		buffer_printf(&machine->name, ":%" PRId32, tid);
	name_thread(machine, &thread, pid, tid, buffer_span(&machine->name));
	machine->processes.items[thread.process].threads++;
	if (index == machine->threads.count) {
		ARRAY_PUSH(machine->threads, thread);
	} else {
		end_thread(machine, &machine->threads.items[index]);
		machine->threads.items[index] = thread;
	}
	return index;
}

/* A thread that is nearly gone may have -1 for either id. */
uint32_t machine_thread(struct machine *machine, int32_t pid, int32_t tid)
{
	uint32_t index = id_map_get(&machine->thread_indexes, (uint32_t)tid);

	if (index != NO_ID && (machine->threads.items[index].task->pid == pid || pid == -1))
		return index;
	return start_thread(machine, pid, tid, NULL);
}

static struct recorded_thread *find_thread(struct machine *machine, int32_t pid, int32_t tid)
{
	uint32_t index = machine_thread(machine, pid, tid);

	return &machine->threads.items[index];
}

static int32_t take_id(struct fields *fields)
{
	return (int32_t)take_u32(fields);
}

/* After an exec the old ranges stay until others cover them, since execve returns through them. */
static void follow_comm(struct machine *machine, struct fields *fields)
{
	int32_t pid = take_id(fields), tid = take_id(fields);
	struct recorded_thread *thread = find_thread(machine, pid, tid);
	struct span comm = text_in(fields->rest);

	if (!span_equal(comm, thread->task->comm))
		name_thread(machine, thread, pid, tid, comm);
	thread->has_name = true;
}

static void follow_fork(struct machine *machine, struct fields *fields, uint16_t misc)
{
	int32_t pid = take_id(fields), parent_pid = take_id(fields);
	int32_t tid = take_id(fields), parent_tid = take_id(fields);
	struct recorded_thread parent = *find_thread(machine, parent_pid, parent_tid);
	uint32_t child = start_thread(machine, pid, tid, parent.has_name ? parent.task : NULL);
	struct process *from = &machine->processes.items[parent.process];
	struct process *to = &machine->processes.items[machine->threads.items[child].process];

	if (to == from || misc & MISC_FORK_EXEC)
		return;
	range_map_release(&to->memory.ranges);
	to->memory = from->memory;
	to->memory.ranges = range_map_copy(from->memory.ranges);
}

static void follow_exit(struct machine *machine, struct fields *fields)
{
	uint32_t index;

	take_u64(fields);
	if ((index = id_map_get(&machine->thread_indexes, take_u32(fields))) != NO_ID)
		end_thread(machine, &machine->threads.items[index]);
}

static struct mapping take_mapping(struct fields *fields, uint32_t type, uint16_t misc)
{
	struct mapping mapping = { .key.pid = take_u32(fields),
		                   .is_code = !(misc & MISC_MMAP_DATA) };
	uint64_t size;

	mapping.tid = take_id(fields);
	mapping.range.start = take_u64(fields);
	size = take_u64(fields);
	mapping.range.end = mapping.range.start + MIN(size, ~mapping.range.start);
	mapping.range.offset = take_u64(fields);
	if (type == RECORD_MMAP2) {
		struct fields file = { take_items(fields, 3, WORD_SIZE), false };
		uint8_t id_size = (uint8_t)take_u32(&file);

		if (misc & MISC_MMAP_BUILD_ID) {
			mapping.key.id = build_id_of(span_head(file.rest, id_size));
		} else {
			take_u32(&file);
			mapping.key.inode = take_u64(&file);
			mapping.key.generation = take_u64(&file);
		}
		mapping.is_code = take_u64(fields) & PROTECTION_EXECUTE;
	}
	mapping.key.library = text_in(fields->rest);
	mapping.key.symbol = SPAN("");
	return mapping;
}

/* The kernel's own name ends in that of a symbol, whose address stands in for the offset. */
static void map_in_kernel(struct machine *machine, struct mapping mapping)
{
	struct module_key key = mapping.key;
	struct range range = mapping.range;

	key.symbol = key.library;
	if (span_skip(&key.symbol, SPAN(KERNEL_NAME))) {
		key.kind = MODULE_KERNEL;
		key.library = SPAN(KERNEL_NAME);
		key.address = range.offset;
		if (!key.address)
			return;
		if (range.start == range.end)
			range.end = UINT64_MAX;
		set_rest_of_kernel(machine, MODULE_NAMELESS);
	} else if (span_starts(key.library, SPAN("/")) || span_starts(key.library, SPAN("["))) {
		key.kind = MODULE_KERNEL_MODULE;
		key.address = range.start;
	} else {
		return;
	}
	range.offset = range.start;
	map_kernel_code(machine, range, key);
}

static bool is_anonymous(struct span name)
{
	static const char *const starts[] = { "//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
		                              "/memfd:", "[heap",     "[stack",         "[anon" };

	for (size_t i = 0; i < LENGTH(starts); i++)
		if (span_starts(name, span_of(starts[i])))
			return true;
	return !name.size;
}

/* A program that moves its code to huge pages maps anonymous memory over part of it. */
static bool is_moved_code(const struct address_space *memory, struct range range)
{
	const struct range *old = range_map_find(memory->ranges, range.start);

	return old && range.end <= old->end && (range.start | range.end) % HUGE_PAGE == 0 &&
	       ((const struct module *)old->owner)->key.kind == MODULE_BINARY;
}

/* perf names the vdso of a 32-bit process apart, and so files its build id apart. */
static void map_in_process(struct machine *machine, struct mapping mapping)
{
	uint32_t process = find_thread(machine, (int32_t)mapping.key.pid, mapping.tid)->process;
	struct address_space *memory = &machine->processes.items[process].memory;
	struct module_key *key = &mapping.key;

	key->kind = MODULE_BINARY;
	if (!mapping.is_code) {
		/* Data may lie where code was. */
		const struct range *old = range_map_find(memory->ranges, mapping.range.start);

		if (old)
			map(machine, memory, mapping.range);
		return;
	}
	if (is_anonymous(key->library) && !(key->id.size && key->library.size)) {
		if (is_moved_code(memory, mapping.range))
			return;
		machine->name.size = 0;
		buffer_printf(&machine->name, "/tmp/perf-%" PRIu32 ".map", key->pid);
		*key = (struct module_key){ .kind = MODULE_JIT,
			                    .pid = key->pid,
			                    .library = buffer_span(&machine->name),
			                    .symbol = SPAN("") };
		mapping.range.offset = mapping.range.start;
	} else if (span_equal(key->library, SPAN("[vdso]"))) {
		key->symbol = mapping.range.end <= UINT32_MAX ? SPAN("[vdso32]") : key->library;
		mapping.range.offset = 0;
	} else if (key->library.data[0] != '/') {
		key->kind = MODULE_NAMELESS;
	}
	mapping.range.owner = modules_add(machine->modules, *key);
	map(machine, memory, mapping.range);
}

static void follow_mmap(struct machine *machine, struct fields *fields, struct span record)
{
	struct mapping mapping = take_mapping(fields, record_type(record), record_misc(record));
	unsigned mode = record_misc(record) & MODE_MASK;

	if (mode == MODE_KERNEL)
		map_in_kernel(machine, mapping);
	else if (mode <= MODE_USER)
		map_in_process(machine, mapping);
}

static void follow_ksymbol(struct machine *machine, struct fields *fields)
{
	struct range range = { .start = take_u64(fields) };
	uint32_t size = take_u32(fields), kind_and_flags = take_u32(fields);
	bool is_bpf = (uint16_t)kind_and_flags == KSYMBOL_BPF;

	range.end = range.start + size;
	if (kind_and_flags >> 16 & KSYMBOL_UNREGISTER)
		map(machine, &machine->kernel, range);
	else
		map_kernel_code(
			machine, range,
			(struct module_key){ .kind = MODULE_KERNEL_SYMBOL,
		                             .library = is_bpf ? SPAN("[bpf]") : SPAN(KERNEL_NAME),
		                             .symbol = text_in(fields->rest) });
}

bool machine_follow(struct machine *machine, struct span record)
{
	struct fields fields = record_fields(record);

	switch (record_type(record)) {
	case RECORD_COMM:
		follow_comm(machine, &fields);
		break;
	case RECORD_FORK:
		follow_fork(machine, &fields, record_misc(record));
		break;
	case RECORD_EXIT:
		follow_exit(machine, &fields);
		break;
	case RECORD_MMAP:
	case RECORD_MMAP2:
		follow_mmap(machine, &fields, record);
		break;
	case RECORD_KSYMBOL:
		follow_ksymbol(machine, &fields);
		break;
	default:
		break;
	}
	return !fields.is_short;
}

void machine_release(struct machine *machine)
{
	for (size_t i = 0; i < machine->processes.count; i++)
		range_map_release(&machine->processes.items[i].memory.ranges);
	range_map_release(&machine->kernel.ranges);
	id_map_release(&machine->thread_indexes);
	id_map_release(&machine->process_indexes);
	ARRAY_RELEASE(machine->threads);
	ARRAY_RELEASE(machine->processes);
	arena_release(&machine->tasks);
	buffer_release(&machine->name);
}
