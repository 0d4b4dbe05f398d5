/* Which kernel made a recording, and where its symbols are. */
#ifndef FORMATS_PERF_DATA_KERNEL_H
#define FORMATS_PERF_DATA_KERNEL_H

#include "formats/perf/data/modules.h"

/* True if, as far as names and times tell, the kernel that is running made the recording. */
bool is_from_this_os(const struct modules *modules);

/* Sets the symbols and the shift of the kernel or one of its modules, or else its flaw. */
void find_kernel_symbols(const struct modules *modules, struct module *module);

#endif
