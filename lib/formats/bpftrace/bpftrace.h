/* Maps as bpftrace prints them. */
#ifndef FORMATS_BPFTRACE_BPFTRACE_H
#define FORMATS_BPFTRACE_BPFTRACE_H

#include "read/parser.h"

struct bpftrace_options {
	bool user_first;
};

/* Its options are a `struct bpftrace_options`. Maps are events: read it with read_one_event(). */
extern const struct text_format bpftrace_format;

#endif
