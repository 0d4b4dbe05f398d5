/* The call graph that macOS's sample prints, and the time-profile table that xctrace exports. */
#ifndef FORMATS_MACOS_MACOS_H
#define FORMATS_MACOS_MACOS_H

#include "formats/table.h"
#include "io/bundle.h"

/* The options of sample_format and xctrace_format. */
struct macos_options {
	bool by_thread;
};

/* The frame module`function, or the function alone if `module` is empty. It is built in `room`. */
static inline uint32_t macos_frame(struct profile *profile, struct span module,
                                   struct span function, struct buffer *room)
{
	buffer_set(room, module);
	if (module.size)
		buffer_add_char(room, '`');
	buffer_add(room, function);
	return profile_frame(profile, buffer_span(room));
}

#endif
