#include "formats/perf/data/modules.h"

#include "base/parallel.h"
#include "formats/perf/data/kernel.h"

struct module *modules_add(struct modules *modules, struct module_key key)
{
	/* The processes that use a binary share it. */
	uint64_t numbers[] = { key.kind,    key.kind == MODULE_JIT ? key.pid : 0,
		               key.inode,   key.generation,
		               key.address, key.library.size };
	struct module *module;
	struct span kept;
	uint32_t index;

	modules->key.size = 0;
	buffer_add(&modules->key, key.library);
	buffer_add_char(&modules->key, '\0');
	buffer_add(&modules->key, key.symbol);
	buffer_add_bytes(&modules->key, numbers, sizeof numbers);
	buffer_add_bytes(&modules->key, key.id.bytes, key.id.size);
	index = interner_add(&modules->keys, buffer_span(&modules->key));
	if (index < modules->list.count)
		return modules->list.items[index];
	kept = interner_get(&modules->keys, index);
	key.library.data = kept.data;
	key.symbol.data = kept.data + key.library.size + 1;
	module = memory_alloc(1, sizeof *module);
	*module = (struct module){ .key = key,
		                   .index = index,
		                   .kernel = modules->kernel,
		                   .mutex = PTHREAD_MUTEX_INITIALIZER };
	if (key.kind == MODULE_KERNEL)
		module->kernel = modules->kernel = module;
	ARRAY_PUSH(modules->list, module);
	return module;
}

void modules_release(struct modules *modules)
{
	for (size_t i = 0; i < modules->list.count; i++) {
		jit_map_release(&modules->list.items[i]->jit_map);
		free(modules->list.items[i]);
	}
	ARRAY_RELEASE(modules->list);
	interner_release(&modules->keys);
	buffer_release(&modules->key);
}

/*
 * A file that was replaced, or that lay in a container, may be older than the recording. Its inode
 * gives it away, but only on the machine that the recording names.
 */
static void open_binary(const struct modules *modules, struct module *module)
{
	const struct module_key *key = &module->key;
	struct span path = key->symbol.size ? key->symbol : key->library;
	struct recorded_id recorded = metadata_build_id(modules->metadata, path);
	bool is_here = !modules->root && is_from_this_os(modules);
	struct wanted_file wanted = {
		.id = key->id.size ? key->id : recorded.id,
		.time = modules->time,
		.inode = key->inode,
		.generation = key->generation,
		.pid = key->pid,
		.needs_inode = recorded.is_ambiguous ||
		               (is_here && key->inode && modules->metadata->hostname.size),
		.is_from_this_os = is_here && !span_equal(path, SPAN("[vdso32]")),
	};
	struct buffer name = { 0 };
	enum finding finding;

	wanted.is_deleted = span_chop(&path, SPAN(" (deleted)"));
	buffer_set(&name, path);
	wanted.path = buffer_string(&name);
	finding = store_binary(modules->store, &wanted, &module->binary);
	module->flaw = finding == FILE_MISSING   ? FLAW_MISSING
	               : finding == FILE_REBUILT ? FLAW_REBUILT
	                                         : FLAW_NONE;
	buffer_release(&name);
}

static struct binary *binary_of(const struct modules *modules, struct module *module)
{
	if (module->key.kind != MODULE_BINARY)
		return NULL;
	parallel_lock(&module->mutex);
	if (!module->is_open) {
		open_binary(modules, module);
		module->is_open = true;
	}
	pthread_mutex_unlock(&module->mutex);
	return module->binary;
}

struct unwind_rule module_unwind_rule(const struct modules *modules, struct module *module,
                                      uint64_t offset)
{
	struct binary *binary = binary_of(modules, module);

	return binary ? binary_unwind_rule(binary, offset) : (struct unwind_rule){ 0 };
}

pthread_mutex_t *module_names_lock(const struct modules *modules, struct module *module)
{
	struct binary *binary = binary_of(modules, module);

	return binary ? binary_names_lock(binary) : &module->mutex;
}

static struct span name_jit_code(const struct modules *modules, struct module *module,
                                 uint64_t address)
{
	struct jit_map *map = &module->jit_map;

	if (!module->is_open)
		jit_map_open(map, modules->root, module->key.pid, is_from_this_os(modules));
	else if (!modules->time && !jit_map_name(map, address).size)
		jit_map_update(map);
	module->is_open = true;
	module->flaw = map->exists ? module->flaw : FLAW_NO_JIT_MAP;
	return jit_map_name(map, address);
}

static struct span name_kernel_code(const struct modules *modules, struct module *module,
                                    uint64_t address)
{
	const struct symbol *symbol = NULL;

	if (!module->is_open)
		find_kernel_symbols(modules, module);
	module->is_open = true;
	if (module->kernel_symbols)
		symbol = symbols_find(module->kernel_symbols, address + module->shift);
	return span_of(symbol ? symbol->name : "");
}

bool module_name(const struct modules *modules, struct module *module, uint64_t offset,
                 struct source_frames *frames)
{
	enum module_kind kind = module->key.kind;
	struct frame frame = { .function = SPAN("") };
	size_t first = frames->count;

	if (module->binary) {
		binary_name(module->binary, offset, frames);
		/* Nobody can get the names of what the vdso does not export. */
		if (binary_is_stripped(module->binary) && module->key.library.data[0] == '/')
			module->flaw = FLAW_STRIPPED;
	} else {
		if (kind == MODULE_JIT)
			frame.function = name_jit_code(modules, module, offset);
		else if (kind == MODULE_KERNEL || kind == MODULE_KERNEL_MODULE)
			frame.function = name_kernel_code(modules, module, offset);
		else if (kind == MODULE_KERNEL_SYMBOL)
			frame.function = module->key.symbol;
		ARRAY_PUSH(*frames, frame);
	}
	return module->flaw && !frames->items[first].function.size;
}
