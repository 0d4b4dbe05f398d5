/*
 * Java Flight Recorder files, from the JDK or from async-profiler. A file is a run of chunks, each
 * with its own description of its types (metadata.h), and pools of the constants that its events
 * refer to (chunk.h). Only settings (settings.h) and totals of memory (memory.h) carry over
 * from one chunk to the next.
 */
#ifndef FORMATS_JFR_JFR_H
#define FORMATS_JFR_JFR_H

#include "formats/table.h"

#define JFR_MAGIC SPAN("FLR\0")

#endif
