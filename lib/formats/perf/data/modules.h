/* What code is mapped from: binaries, the kernel and its modules, and JIT compilers. */
#ifndef FORMATS_PERF_DATA_MODULES_H
#define FORMATS_PERF_DATA_MODULES_H

#include <stdatomic.h>

#include "formats/perf/data/metadata.h"
#include "native/jit_map.h"
#include "native/store.h"

#define KERNEL_NAME "[kernel.kallsyms]"

enum module_kind {
	MODULE_NAMELESS,
	MODULE_BINARY,
	MODULE_JIT,
	MODULE_KERNEL,
	MODULE_KERNEL_MODULE,
	MODULE_KERNEL_SYMBOL, /* one function that the kernel made, such as a BPF program */
};

/* Why a module may lack names. */
enum flaw {
	FLAW_NONE,
	FLAW_MISSING,
	FLAW_REBUILT,
	FLAW_STRIPPED,
	FLAW_NO_JIT_MAP,
	FLAW_HIDDEN_KERNEL,
	FLAW_OTHER_KERNEL,
	FLAW_COUNT
};

/* What a record says of a module. What it does not say is 0. */
struct module_key {
	enum module_kind kind;
	uint32_t pid;
	uint64_t inode, generation;
	uint64_t address; /* for the kernel, of `symbol`; for one of its modules, of its start */
	struct build_id id;
	struct span library; /* as perf script prints it */
	struct span symbol;  /* for the vdso, the name that its build id is filed under */
};

struct module {
	struct module_key key;
	uint32_t index;
	const struct module *kernel; /* for one of its modules; may be NULL */
	atomic_uint_least64_t flawed_samples;

	pthread_mutex_t mutex; /* guards the rest */
	bool is_open;
	enum flaw flaw;
	struct binary *binary;
	struct jit_map jit_map;
	const struct symbols *kernel_symbols;
	uint64_t shift; /* from a recorded address to that of a kernel symbol */
};

struct modules {
	/* The caller sets these. */
	struct metadata *metadata;
	struct store *store;
	const char *root;                /* as in native/locate.h */
	const struct kallsyms *kallsyms; /* that the user gave, or NULL */
	int64_t time;                    /* of the recording, or 0 if it may still go on */

	/* Only the thread that reads records may use these. */
	struct interner keys;
	ARRAY(struct module *) list;
	const struct module *kernel;
	struct buffer key;
};

/* The module for `key`, which is copied. */
struct module *modules_add(struct modules *modules, struct module_key key);

void modules_release(struct modules *modules);

/* Any thread may call the rest. */

struct unwind_rule module_unwind_rule(const struct modules *modules, struct module *module,
                                      uint64_t offset);

/* The lock that callers of module_name() must hold. */
pthread_mutex_t *module_names_lock(const struct modules *modules, struct module *module);

/* As binary_name(). Returns true if the function has no name because of the module's flaw. */
bool module_name(const struct modules *modules, struct module *module, uint64_t offset,
                 struct source_frames *frames);

#endif
