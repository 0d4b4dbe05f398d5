#include "native/libdw.h"

#include <dlfcn.h>
#include <pthread.h>

struct libdw libdw;

static struct error failure;

/* libdw brings libelf with it. */
static void load(void)
{
#define ROW(name) { #name, &libdw.name },
	static const struct {
		const char *name;
		void *pointer;
	} rows[] = { LIBDW_FUNCTIONS(ROW) };
	void *library = dlopen("libdw.so.1", RTLD_LAZY), *function = library;

	for (size_t i = 0; function && i < LENGTH(rows); i++) {
		function = dlsym(library, rows[i].name);
		memcpy(rows[i].pointer, &function, sizeof function);
	}
	if (function)
		(void)libdw.elf_version(EV_CURRENT);
	else
		error_format(&failure, "perf.data needs libdw of elfutils (libdw1 in Debian): %s",
		             dlerror());
}

bool libdw_load(struct error *error)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return !failure.message[0] || FAIL(error, "%s", failure.message);
}
