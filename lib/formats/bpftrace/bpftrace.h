/* Maps as bpftrace prints them. */
#ifndef FORMATS_BPFTRACE_BPFTRACE_H
#define FORMATS_BPFTRACE_BPFTRACE_H

#include "formats/table.h"

/* The options of bpftrace_format. */
struct bpftrace_options {
	bool user_first;
};

#endif
