#include "formats/perf/name.h"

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

static struct span name_unknown(struct span module, struct buffer *room)
{
	if (!module.size || span_starts(module, SPAN("[")))
		return module.size ? module : UNKNOWN;
	buffer_set(room, SPAN("["));
	buffer_add(room, module);
	buffer_add_char(room, ']');
	return buffer_span(room);
}

struct frame perf_frame_parts(const struct perf_frame *frame, const struct perf_options *options,
                              struct buffer *room)
{
	struct frame parts = { .function = frame->symbol };

	/* A cookie stands for a deferred user stack that never arrived. */
	if (!parts.function.size || span_equal(parts.function, UNKNOWN) ||
	    span_equal(parts.function, SPAN("(cookie)")))
		parts.function = name_unknown(module_of(frame), room);
	else if (options->modules)
		parts.module = module_of(frame);
	if (options->kernel && is_kernel(frame->library))
		parts.mark = SPAN("_[k]");
	else if (options->jit && is_jit(frame->library))
		parts.mark = SPAN("_[j]");
	return parts;
}

static void set_command(struct buffer *name, struct span comm)
{
	buffer_set(name, comm);
	for (size_t i = 0; i < name->size; i++)
		if (is_blank(name->data[i]))
			name->data[i] = '_';
}

void perf_name_root(struct buffer *name, struct span comm, struct span pid, struct span tid,
                    const struct perf_options *options)
{
	set_command(name, comm);
	if (options->pid || options->tid) {
		buffer_add_char(name, '-');
		buffer_add(name, pid.size ? pid : SPAN("?"));
	}
	if (options->tid) {
		buffer_add_char(name, '/');
		buffer_add(name, tid.size ? tid : SPAN("?"));
	}
}

void perf_name_thread(struct buffer *name, struct span comm, struct span tid)
{
	set_command(name, comm.size ? comm : SPAN("thread"));
	buffer_add_char(name, '-');
	buffer_add(name, tid);
}
