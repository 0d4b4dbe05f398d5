#include "formats/perf/data/kernel.h"

#include <sys/utsname.h>
#include <time.h>

#include "native/regular_file.h"

/* An unfinished recording names no machine. It is ours if it was written since we booted. */
static bool is_since_boot(int64_t written)
{
	struct timespec uptime;

	return written && clock_gettime(CLOCK_MONOTONIC, &uptime) == 0 &&
	       written / 1000000000 >= time(NULL) - uptime.tv_sec;
}

bool is_from_this_os(const struct modules *modules)
{
	const struct metadata *metadata = modules->metadata;
	struct utsname names;

	if (!metadata->os_release.size)
		return is_since_boot(modules->time);
	return uname(&names) == 0 &&
	       span_equal(buffer_span(&metadata->os_release), span_of(names.release)) &&
	       span_equal(buffer_span(&metadata->hostname), span_of(names.nodename));
}

/* The symbols of /lib/modules/6.1/kernel/dm-crypt.ko.xz, or of [dm_crypt], are tagged dm_crypt. */
static const struct symbols *symbols_of_module(const struct kallsyms *kallsyms, struct span library)
{
	const char *slash = span_find_last(library, '/'), *suffix;
	struct span name = slash ? span_between(slash + 1, span_end(library)) : library;
	struct buffer tag = { 0 };
	const struct symbols *symbols;

	if ((suffix = span_find(name, SPAN(".ko"))))
		name = span_between(name.data, suffix);
	for (size_t i = 0; i < name.size; i++)
		if (name.data[i] != '[' && name.data[i] != ']')
			buffer_add_char(&tag, (char)(name.data[i] == '-' ? '_' : name.data[i]));
	symbols = tag.size ? kallsyms_of(kallsyms, buffer_span(&tag)) : NULL;
	buffer_release(&tag);
	return symbols;
}

/* Each boot may put the kernel elsewhere, and moves its modules by other amounts. */
static bool use_symbols(struct module *module, const struct kallsyms *kallsyms, bool may_shift)
{
	const struct module_key *kernel = &module->kernel->key;
	uint64_t listed = span_equal(kernel->symbol, SPAN("_stext")) ? kallsyms->stext_start
	                                                             : kallsyms->text_start;
	uint64_t shift = listed ? listed - kernel->address : 0;
	const struct symbols *symbols;

	if (kallsyms->is_hidden)
		module->flaw = FLAW_HIDDEN_KERNEL;
	if (shift && !may_shift)
		return false;
	if (module == module->kernel) {
		module->kernel_symbols = kallsyms_of(kallsyms, SPAN(""));
		module->shift = shift;
	} else if ((symbols = symbols_of_module(kallsyms, module->key.library)) &&
	           (shift ? symbols->items[0].start == module->key.address
	                  : symbols->items[0].start >= module->key.address)) {
		module->kernel_symbols = symbols;
	}
	return module->kernel_symbols != NULL;
}

static bool use_file(const struct modules *modules, struct module *module, struct buffer *path,
                     bool may_shift)
{
	const struct kallsyms *kallsyms;
	struct error ignored;

	return is_regular_file(buffer_string(path)) &&
	       (kallsyms = store_kallsyms(modules->store, path->data, &ignored)) &&
	       use_symbols(module, kallsyms, may_shift);
}

static struct build_id running_kernel_id(const char *root)
{
	struct buffer path = { 0 }, notes = { 0 };
	struct build_id id = { 0 };

	if (locate_path(root, SPAN("/sys/kernel/notes"), &path) &&
	    regular_file_read(buffer_string(&path), 0, &notes))
		id = build_id_in_notes(buffer_span(&notes));
	buffer_release(&path);
	buffer_release(&notes);
	return id;
}

static bool use_running_kernel(const struct modules *modules, struct module *module,
                               const struct build_id *id, struct buffer *path)
{
	struct build_id running = running_kernel_id(modules->root);
	bool has_ids = id->size && running.size;

	if (has_ids ? !build_id_equal(id, &running) : !modules->root && !is_from_this_os(modules))
		return false;
	return locate_path(modules->root, SPAN("/proc/kallsyms"), path) &&
	       use_file(modules, module, path, has_ids || modules->root);
}

/* perf's copy comes first, since the kernel takes ten times as long to list its symbols. */
static bool search(const struct modules *modules, struct module *module)
{
	struct build_id id = module->kernel->key.id;
	struct buffer path = { 0 };
	bool found;

	if (modules->kallsyms)
		return use_symbols(module, modules->kallsyms, true);
	if (!id.size)
		id = metadata_build_id(modules->metadata, SPAN(KERNEL_NAME)).id;
	found = (locate_in_cache(modules->root, &id, "kallsyms", &path) &&
	         use_file(modules, module, &path, true)) ||
	        use_running_kernel(modules, module, &id, &path);
	buffer_release(&path);
	return found;
}

void find_kernel_symbols(const struct modules *modules, struct module *module)
{
	bool is_hidden = !module->kernel || !module->kernel->key.address;

	module->flaw = is_hidden ? FLAW_HIDDEN_KERNEL : FLAW_OTHER_KERNEL;
	if (!is_hidden && search(modules, module))
		module->flaw = FLAW_NONE;
}
