#include "formats/perf/name.h"

#include "profile/names.h"

#define UNKNOWN SPAN("[unknown]")

static struct span base_name(struct span path)
{
	const char *slash = span_find_last(path, '/');

	return slash ? span_between(slash + 1, span_end(path)) : path;
}

static bool is_kernel(struct span library)
{
	static const char *const user_regions[] = { "[unknown", "[vdso", "[vsyscall", "[heap",
		                                    "[stack",   "[anon", "[JIT" };
	struct span base = base_name(library);

	for (size_t i = 0; i < LENGTH(user_regions); i++)
		if (span_starts(library, span_of(user_regions[i])))
			return false;
	return span_starts(library, SPAN("[")) || span_starts(base, SPAN("vmlinux")) ||
	       span_ends(base, SPAN(".ko")) || span_find(base, SPAN(".ko."));
}

static bool is_jit(struct span library)
{
	return (span_find(library, SPAN("/perf-")) && span_ends(library, SPAN(".map"))) ||
	       span_find(library, SPAN("/jitted-")) || span_starts(library, SPAN("[JIT]"));
}

bool perf_has_library(const struct perf_frame *frame)
{
	return frame->library.size && !span_equal(frame->library, SPAN("inlined"));
}

/* The base name of the frame's library, or nothing if that is not known. */
static struct span module_of(const struct perf_frame *frame)
{
	struct span library = frame->library;

	span_chop(&library, SPAN(" (deleted)"));
	return perf_has_library(frame) && !span_equal(library, UNKNOWN) ? base_name(library)
	                                                                : SPAN("");
}

static void add_unknown(struct buffer *name, struct span module)
{
	if (!module.size || span_starts(module, SPAN("["))) {
		buffer_add(name, module.size ? module : UNKNOWN);
		return;
	}
	buffer_add_char(name, '[');
	buffer_add(name, module);
	buffer_add_char(name, ']');
}

void perf_name_frame(struct buffer *name, const struct perf_frame *frame,
                     const struct perf_options *options)
{
	struct span symbol = name_without_offset(frame->symbol);

	name->size = 0;
	/* A cookie stands for a deferred user stack that never arrived. */
	if (!symbol.size || span_equal(symbol, UNKNOWN) || span_equal(symbol, SPAN("(cookie)"))) {
		add_unknown(name, module_of(frame));
	} else {
		if (options->modules && module_of(frame).size) {
			buffer_add(name, module_of(frame));
			buffer_add_char(name, '`');
		}
		buffer_add(name, symbol);
	}
	if (options->kernel && is_kernel(frame->library))
		buffer_add(name, SPAN("_[k]"));
	if (options->jit && is_jit(frame->library))
		buffer_add(name, SPAN("_[j]"));
}

void perf_name_root(struct buffer *name, const struct perf_header *header,
                    const struct perf_options *options)
{
	buffer_set(name, header->comm);
	for (size_t i = 0; i < name->size; i++)
		if (is_blank(name->data[i]))
			name->data[i] = '_';
	if (options->pid || options->tid) {
		buffer_add_char(name, '-');
		buffer_add(name, header->pid.size ? header->pid : SPAN("?"));
	}
	if (options->tid) {
		buffer_add_char(name, '/');
		buffer_add(name, header->tid.size ? header->tid : SPAN("?"));
	}
}
