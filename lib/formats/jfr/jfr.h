/*
 * Java Flight Recorder files, from the JDK or from async-profiler. A file is a run of chunks, each
 * with its own description of its types (metadata.h), and pools of the constants that its events
 * refer to (chunk.h). Nothing carries over from one chunk to the next.
 */
#ifndef FORMATS_JFR_JFR_H
#define FORMATS_JFR_JFR_H

#include "formats/table.h"

#define JFR_MAGIC SPAN("FLR\0")

/* The options of jfr_format. Its events are cpu, wall, alloc and lock. */
struct jfr_options {
	bool lines, by_thread;
};

#endif
