/*
 * Shortcuts for the lines that make up nearly all of a file. Each gives what the full rules would,
 * and stops at the first line that needs a closer look.
 */
#ifndef FORMATS_DTRACE_FAST_PATH_H
#define FORMATS_DTRACE_FAST_PATH_H

#include "formats/dtrace/cursor.h"
#include "read/batch.h"

/* Takes frames from the cursor, and appends them to `frames`. */
void fast_take_frames(struct cursor *cursor, struct spans *frames);

/* Takes whole records from the cursor, if their layout is stacks and one value, with or without a
 * string key above them. A kernel stack must come first. */
void fast_take_records(struct cursor *cursor, struct batch *batch, struct sink *sink);

#endif
