#include "native/demangle.h"

#include <libiberty/demangle.h>
#include <pthread.h>
#include <setjmp.h>

/* libiberty needs stack in proportion to a symbol's length, and by default refuses longer ones. */
#define SHORT_SYMBOL 1000
#define LONGEST_SYMBOL (32 * KIB)
#define STACK_PER_BYTE KIB

/* Back references let a short symbol stand for a name of any length. */
#define LONGEST_NAME (256 * KIB)

struct demangling {
	const char *symbol;
	int options;
	struct buffer *out;
	size_t start;
	bool is_done;
	jmp_buf too_long;
};

static void add_piece(const char *piece, size_t size, void *context)
{
	struct demangling *demangling = context;

	buffer_add_bytes(demangling->out, piece, size);
	if (demangling->out->size - demangling->start > LONGEST_NAME)
		longjmp(demangling->too_long, 1);
}

/* Rust's older symbols are valid C++ too, so Rust comes first. */
static void *run_demanglers(void *context)
{
	struct demangling *demangling = context;

	if (setjmp(demangling->too_long))
		return NULL;
	demangling->is_done = rust_demangle_callback(demangling->symbol, 0, add_piece, demangling);
	if (!demangling->is_done) {
		demangling->out->size = demangling->start;
		demangling->is_done = cplus_demangle_v3_callback(
			demangling->symbol, demangling->options, add_piece, demangling);
	}
	return NULL;
}

static void run_with_stack(struct demangling *demangling, size_t size)
{
	pthread_attr_t attributes;
	pthread_t thread;

	if (pthread_attr_init(&attributes) != 0)
		return;
	if (pthread_attr_setstacksize(&attributes, size) == 0 &&
	    pthread_create(&thread, &attributes, run_demanglers, demangling) == 0)
		pthread_join(thread, NULL);
	pthread_attr_destroy(&attributes);
}

/* Go has an @ in names too, but never in a version's shape. */
static struct span without_version(struct span name)
{
	const char *at = span_find_last(name, '@');
	struct span version = at ? span_between(at + 1, span_end(name)) : SPAN("");

	if (!version.size || at == name.data || span_has(version, '/') || span_has(version, ']'))
		return name;
	name = span_between(name.data, at);
	span_chop(&name, SPAN("@"));
	return name;
}

void demangle(struct buffer *out, const char *symbol)
{
	struct span name = without_version(span_of(symbol));
	struct demangling demangling = { .out = out, .start = out->size };
	struct buffer mangled = { 0 };

	if ((span_starts(name, SPAN("_Z")) || span_starts(name, SPAN("_R"))) &&
	    name.size <= LONGEST_SYMBOL) {
		buffer_set(&mangled, name);
		demangling.symbol = buffer_string(&mangled);
		demangling.options = name.size > SHORT_SYMBOL ? DMGL_NO_RECURSE_LIMIT : 0;
		if (name.size > SHORT_SYMBOL)
			run_with_stack(&demangling, MIB + name.size * STACK_PER_BYTE);
		else
			run_demanglers(&demangling);
		buffer_release(&mangled);
	}
	if (!demangling.is_done) {
		out->size = demangling.start;
		buffer_add(out, name);
	}
}

struct span demangler_name(struct demangler *demangler, const char *symbol)
{
	uint32_t index = id_map_add(&demangler->indexes, (uintptr_t)symbol,
	                            (uint32_t)demangler->names.count);

	if (index == demangler->names.count) {
		demangler->room.size = 0;
		demangle(&demangler->room, symbol);
		ARRAY_PUSH(demangler->names,
		           arena_copy(&demangler->arena, buffer_span(&demangler->room)));
	}
	return demangler->names.items[index];
}

void demangler_release(struct demangler *demangler)
{
	id_map_release(&demangler->indexes);
	ARRAY_RELEASE(demangler->names);
	arena_release(&demangler->arena);
	buffer_release(&demangler->room);
}
