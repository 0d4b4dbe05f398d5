/* The recorded machine at one moment: its threads, their names, and what is mapped where. */
#ifndef FORMATS_PERF_DATA_MACHINE_H
#define FORMATS_PERF_DATA_MACHINE_H

#include "formats/perf/data/modules.h"

/* The memory of a process or of the kernel. Its ranges are owned by modules. */
struct address_space {
	struct range_map ranges;
	struct module *elsewhere; /* for addresses in no range; may be NULL */
	uint32_t version;         /* two with the same version are the same */
};

/* A thread while it has one name. It never changes, so that any worker may read it. */
struct task {
	uint32_t index;
	int32_t pid, tid;
	struct span comm;
};

struct recorded_thread {
	const struct task *task;
	uint32_t process;
	bool has_name, has_exited;
};

struct process {
	struct address_space memory;
	uint32_t threads; /* that have not exited */
};

/* The memory of this many processes is kept after their exit, since samples can still follow. */
#define EXITS_KEPT 1024

struct machine {
	struct modules *modules;
	struct address_space kernel;
	uint32_t versions;

	struct id_map thread_indexes, process_indexes;
	ARRAY(struct recorded_thread) threads;
	ARRAY(struct process) processes;
	uint32_t exited[EXITS_KEPT];
	uint64_t exits;

	struct arena tasks;
	uint32_t task_count;
	struct buffer name;
};

void machine_init(struct machine *machine, struct modules *modules);

/* The index of a thread, which is made up if no record has told of it. */
uint32_t machine_thread(struct machine *machine, int32_t pid, int32_t tid);

static inline struct address_space machine_memory(const struct machine *machine, uint32_t thread)
{
	return machine->processes.items[machine->threads.items[thread].process].memory;
}

/* Follows a record from the kernel, which may be of no concern. Returns false if it is cut short.
 */
MUST_CHECK bool machine_follow(struct machine *machine, struct span record);

void machine_release(struct machine *machine);

#endif
