/* Thread dumps of Java, gdb, eu-stack, Go and Python, alone or inside a log. */
#ifndef FORMATS_THREADS_THREADS_H
#define FORMATS_THREADS_THREADS_H

#include "formats/table.h"

/* The options of threads_format. */
struct threads_options {
	struct thread_filter state;
};

#endif
