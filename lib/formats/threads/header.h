/* The line that starts a thread in each kind of dump. */
#ifndef FORMATS_THREADS_HEADER_H
#define FORMATS_THREADS_HEADER_H

#include "base/span.h"

#define JSTACK_START SPAN("Full thread dump ")
#define JSTACK_END SPAN("JNI global ref")
#define GO_PROFILE_START SPAN("goroutine profile: total ")

enum dump_kind { NO_DUMP, JSTACK, JCMD, GDB, EU_STACK, GOROUTINE, GO_RECORD, PY_SPY, FAULTHANDLER };

/* A part that is missing is empty. */
struct thread_header {
	enum dump_kind kind; /* NO_DUMP if the line is no header */
	struct span name, id, state;
};

/* The id of a record of Go's profile is how many goroutines it stands for. */
struct thread_header thread_header_of(struct span line);

#endif
