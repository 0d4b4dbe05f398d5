/* V8's .cpuprofile and .heapprofile, as Node, Deno and Chrome write them. */
#ifndef FORMATS_V8_V8_H
#define FORMATS_V8_V8_H

#include "formats/table.h"

/* The options of v8_format. A profile that `keeps_order` gets its samples in order of time. */
struct v8_options {
	bool by_time; /* weigh in microseconds, not samples */
	bool lines;
};

#endif
