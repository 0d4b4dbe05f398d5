/* Python's frames, whichever tool wrote them. */
#ifndef FORMATS_PYTHON_H
#define FORMATS_PYTHON_H

#include "read/sink.h"

/* The file is part of the name, as in `wait (threading.py)`, since a function's own says too
 * little. */
static inline uint32_t python_frame(struct sink *sink, struct span function, struct span file,
                                    int64_t line)
{
	struct frame frame = { .function = function, .file = file };

	if (!sink->options->lines || !file.size || line <= 0)
		return profile_frame_of(sink->profile, &frame, &sink->name);
	frame.line = line;
	return sink_frame(sink, &frame);
}

#endif
